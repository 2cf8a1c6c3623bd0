//! The browser tools. They run on a thread of their own, and answer through callbacks.

use axsnap::ErrorKind;
use axsnap_session::{Hosted, Reply, Running};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::convert::{coded, exception, options, text};
use crate::json;

/// Calls `done` with the text, the failure's code and the picture, unless Python has ended.
fn answer(done: Py<PyAny>) -> impl FnOnce(Reply) + Send {
    move |reply| {
        let answer = (reply.text, reply.error.map(|kind| kind.code()), reply.png);
        Python::try_attach(move |py| {
            let done = done.into_bound(py);
            if let Err(error) = done.call1((answer,)) {
                error.write_unraisable(py, Some(&done));
            }
        });
    }
}

#[pyclass(frozen, module = "axsnap._engine")]
pub struct Browser(Hosted);

#[pymethods]
impl Browser {
    #[new]
    fn new(keywords: &Bound<PyDict>) -> PyResult<Self> {
        let session = Hosted::new(options(keywords)?);
        session.map(Self).map_err(|error| match error.kind().code() {
            code @ "INVALID_ARGUMENT" => coded(code, &error.to_string()),
            _ => coded("BROWSER_FAILED", &error.to_string()),
        })
    }

    /// As JSON.
    fn tools(&self) -> String {
        self.0.tools().to_string()
    }

    fn start(&self, done: Py<PyAny>) -> Call {
        Call(self.0.start(answer(done)))
    }

    fn call(
        &self,
        tool: &Bound<PyString>,
        arguments: &Bound<PyAny>,
        done: Py<PyAny>,
    ) -> PyResult<Call> {
        let arguments = serde_json::from_slice(&json::write(arguments, usize::MAX)?)
            .map_err(|error| exception(ErrorKind::InvalidArgument, &error.to_string()))?;
        Ok(Call(self.0.call(text(tool)?.into(), arguments, answer(done))))
    }

    fn close(&self, done: Py<PyAny>) -> Call {
        Call(self.0.close(answer(done)))
    }
}

#[pyclass(frozen, module = "axsnap._engine")]
pub struct Call(Running);

#[pymethods]
impl Call {
    fn cancel(&self) {
        self.0.cancel();
    }
}
