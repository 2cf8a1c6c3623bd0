//! On Windows the standard library cannot pass Chromium its pipes, so it gets a loopback port.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, io, ptr};

use tempfile::TempDir;
use url::Url;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};

use super::Launch;
use crate::cdp::{Transport, attach};

/// Without these, an elevated Chrome or an Edge in compatibility mode starts a copy and ends.
const NO_RELAUNCH: [&str; 2] = ["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"];

#[derive(Debug)]
pub(super) struct Running {
    pub(super) browser: Child,
    job: Option<OwnedHandle>,
}

pub(super) fn scratch_folder(_executable: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("axsnap-").tempdir()
}

pub(super) async fn start(launch: Launch<'_>) -> io::Result<(Running, Transport)> {
    let port_file = launch.profile.join(attach::PORT_FILE);
    fs::remove_file(&port_file).ok();
    let browser = Command::new(launch.executable)
        .arg("--remote-debugging-port=0")
        .args(NO_RELAUNCH)
        .args(launch.arguments)
        .env("BREAKPAD_DUMP_LOCATION", launch.scratch)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(launch.log)
        .spawn()?;
    let mut running = Running { browser, job: None };
    running.job = Some(job_of(&running.browser)?);
    while running.browser.try_wait()?.is_none() {
        if let Ok(address) = attach::read_port_file(&port_file) {
            let url = Url::parse(&address).map_err(io::Error::other)?;
            return Ok((running, attach::connect(&url).await?));
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Err(io::Error::other("it ended at once; another browser may be using the profile"))
}

/// Windows ends a job's processes when its handle closes, as it does however we end.
#[allow(unsafe_code, reason = "the standard library has no job objects")]
fn job_of(browser: &Child) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments may be null, and the handle is null or else ours alone.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: both handles are open, and `limits` has the type and the size that the class asks for.
    let is_assigned = unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) != 0
            && AssignProcessToJobObject(job.as_raw_handle(), browser.as_raw_handle()) != 0
    };
    if is_assigned { Ok(job) } else { Err(io::Error::last_os_error()) }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.job = None;
        self.browser.kill().ok();
        self.browser.wait().ok();
    }
}
