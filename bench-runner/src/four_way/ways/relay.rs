//! A WebSocket relay on loopback: it takes in each CDP message whole, and sends it on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{accept_async_with_config, connect_async_with_config};

pub struct Relay {
    pub address: String,
    bytes: Arc<AtomicU64>,
    task: JoinHandle<Result<()>>,
}

impl Relay {
    /// Serves one client.
    pub async fn start(upstream: &str) -> Result<Self> {
        let unlimited =
            Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None));
        let (browser, _) = connect_async_with_config(upstream, unlimited, true).await?;
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = format!("ws://{}/", listener.local_addr()?);
        let bytes = Arc::new(AtomicU64::new(0));
        let total = Arc::clone(&bytes);
        let task = tokio::spawn(async move {
            let (socket, _) = listener.accept().await?;
            socket.set_nodelay(true)?;
            let (to_client, from_client) =
                accept_async_with_config(socket, unlimited).await?.split();
            let (to_browser, from_browser) = browser.split();
            let count = |message: &Message, masked| {
                total.fetch_add(framed_length(message.len(), masked), Ordering::Relaxed);
            };
            tokio::select! {
                sent = from_client.inspect_ok(|message| count(message, true)).forward(to_browser) => sent?,
                sent = from_browser.inspect_ok(|message| count(message, false)).forward(to_client) => sent?,
            }
            Ok(())
        });
        Ok(Self { address, bytes, task })
    }

    /// The bytes so far on the added hop, in both directions and with their frames.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// A payload with its frame's header, as in RFC 6455. Frames from a client carry a mask.
fn framed_length(payload: usize, masked: bool) -> u64 {
    let header = match payload {
        0..=125 => 2,
        126..=0xFFFF => 4,
        _ => 10,
    };
    payload as u64 + header + if masked { 4 } else { 0 }
}
