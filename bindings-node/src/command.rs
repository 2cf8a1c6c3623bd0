//! The `axsnap` command, for `ts/command.ts`.

use std::ffi::OsString;
use std::io::{self, Write};

use napi_derive::napi;

#[napi(catch_unwind)]
pub fn run_command(program: Vec<String>, arguments: Vec<String>) -> u8 {
    // Node keeps its standard streams from child processes, and the proxy's server needs one.
    #[cfg(unix)]
    let _ = rustix::io::fcntl_setfd(io::stderr(), rustix::io::FdFlags::empty());
    let words = |words: Vec<String>| words.into_iter().map(OsString::from).collect::<Vec<_>>();
    let status = axsnap_cli::run(&words(program), &words(arguments));
    // Only a Rust `main` does this by itself. The command has reported any failed write.
    let _ = io::stdout().flush();
    status
}
