//! `axsnap._engine`, the private module beneath the Python package. It converts arguments, calls
//! `axsnap` without the GIL, and maps errors. `python/axsnap/_engine.pyi` gives its types.

mod browser;
mod carrier;
mod convert;
mod json;
mod snapshot;

use pyo3::prelude::*;

#[pymodule]
mod _engine {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;
    use pyo3::types::PyString;

    #[pymodule_export]
    use crate::browser::{Browser, Call};
    #[pymodule_export]
    use crate::carrier::Carrier;
    use crate::convert::{raise, text};
    #[pymodule_export]
    use crate::snapshot::{Observer, Snapshot};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn count_tokens(py: Python<'_>, input: &Bound<PyString>, encoding: &str) -> PyResult<usize> {
        let input = text(input)?;
        py.detach(|| axsnap::count_tokens(&input, encoding.parse()?)).map_err(raise)
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            let status = axsnap_cli::run(&program, &arguments);
            // Only a Rust `main` does this by itself. The command has reported any failed write.
            let _ = io::stdout().flush();
            status
        })
    }
}
