//! The page reader, whose requests the adapters carry.

use std::sync::Mutex;

use axsnap::ReaderOptions;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::convert::{lock, options, raise, text};
use crate::json;
use crate::snapshot::Snapshot;

/// Id, target, method, and parameters as JSON.
type RequestData = (u32, Option<String>, &'static str, String);
/// A frame's target, and the target and node id of each `<iframe>` around it, innermost first.
type RouteData = (Option<String>, Vec<(Option<String>, u32)>);

#[pyclass(frozen, module = "axsnap._engine")]
pub struct PageReader(Mutex<axsnap::PageReader>);

#[pymethods]
impl PageReader {
    #[new]
    fn new(limits: &Bound<PyDict>, incremental: bool) -> PyResult<Self> {
        let options = ReaderOptions::default().limits(options(limits)?).incremental(incremental);
        Ok(Self(Mutex::new(axsnap::PageReader::new(options))))
    }

    fn start(&self, py: Python<'_>) {
        py.detach(|| lock(&self.0).start());
    }

    fn requests(&self, py: Python<'_>) -> Vec<RequestData> {
        let batch = py.detach(|| lock(&self.0).requests()).into_iter();
        batch.map(|each| (each.id, each.target, each.method, each.params.to_string())).collect()
    }

    fn reply(&self, py: Python<'_>, id: u32, result: &Bound<PyAny>) -> PyResult<()> {
        let json = json::write(result, usize::MAX)?;
        py.detach(|| lock(&self.0).reply(id, &json));
        Ok(())
    }

    fn fail(&self, py: Python<'_>, id: u32, message: &Bound<PyString>) -> PyResult<()> {
        let message = text(message)?;
        py.detach(|| lock(&self.0).fail(id, &message));
        Ok(())
    }

    fn finish(&self, py: Python<'_>) -> PyResult<Snapshot> {
        py.detach(|| lock(&self.0).finish()).map(Snapshot).map_err(raise)
    }

    fn capture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| lock(&self.0).capture()).map_err(raise)
    }

    fn frame(&self, py: Python<'_>, frame_id: &str) -> Option<RouteData> {
        let route = py.detach(|| lock(&self.0).frame(frame_id))?;
        let owners = route.owners.into_iter().map(|owner| (owner.target, owner.backend_node_id));
        Some((route.target, owners.collect()))
    }
}
