//! The runner is blocking code. This is its one door to async parts, time-outs and Ctrl-C.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::new().expect("the system refused the runtime's threads"));
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(work)
}

/// Runs `work`, giving up after `limit`.
pub fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    block_on(async { tokio::time::timeout(limit, work).await })
        .ok()
        .with_context(|| format!("timed out after {} s", limit.as_secs_f64()))?
}

/// Turns Ctrl-C and SIGTERM into a request to stop, so that results are saved and browsers closed.
pub fn catch_interrupts() -> Result<()> {
    let _context = RUNTIME.enter();
    for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
        let mut signals = signal(kind)?;
        RUNTIME.spawn(async move {
            while signals.recv().await.is_some() {
                eprintln!("stopping after the current call");
                INTERRUPTED.store(true, Ordering::Relaxed);
            }
        });
    }
    Ok(())
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub fn ensure_not_interrupted() -> Result<()> {
    ensure!(!interrupted(), "interrupted");
    Ok(())
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}
