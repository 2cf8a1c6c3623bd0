//! The `axsnap` command.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = env::args_os();
    let invoked_as = arguments.next().unwrap_or_default();
    let program = env::current_exe().map_or(invoked_as, Into::into);
    ExitCode::from(axsnap_cli::run(&[program], &arguments.collect::<Vec<_>>()))
}
