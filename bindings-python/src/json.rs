//! Writes the dicts that CDP clients return as JSON again, several times faster than `json.dumps`.
//!
//! What the engine would skip in an accessibility reply is left out.

use axsnap::ErrorKind;
use axsnap::carrier::{KEPT_SOURCE, UNREAD_MEMBERS};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde::Serialize;

use crate::convert::{exception, text};

/// Replies are flat, so anything deeper is most likely a cycle. This bounds the stack.
const DEEPEST: usize = 128;

/// Where a value stands in an accessibility reply.
#[derive(Clone, Copy)]
enum Place {
    Reply,
    Nodes,
    Node,
    Name,
    Elsewhere,
}

/// Stops soon after `most` bytes, which is enough for the parser to refuse the result.
pub fn write(value: &Bound<PyAny>, most: usize) -> PyResult<Vec<u8>> {
    let mut writer = Writer { json: Vec::new(), most };
    writer.value(value, Place::Reply, 0)?;
    Ok(writer.json)
}

struct Writer {
    json: Vec<u8>,
    most: usize,
}

impl Writer {
    fn value(&mut self, value: &Bound<PyAny>, place: Place, depth: usize) -> PyResult<()> {
        if depth > DEEPEST {
            return Err(refuse(&format!("it holds itself, or is over {DEEPEST} levels deep")));
        }
        if self.json.len() > self.most {
            Ok(())
        } else if let Ok(string) = value.cast::<PyString>() {
            self.scalar(&text(string)?)
        } else if let Ok(dict) = value.cast::<PyDict>() {
            self.object(dict, place, depth + 1)
        } else if let Ok(list) = value.cast::<PyList>() {
            self.array(list.iter(), place, depth + 1)
        } else if let Ok(flag) = value.cast::<PyBool>() {
            self.scalar(&flag.is_true())
        } else if let Ok(integer) = value.cast::<PyInt>() {
            match integer.extract::<i64>() {
                Ok(small) => self.scalar(&small),
                Err(_) => self.scalar(&integer.extract::<f64>().unwrap_or(f64::INFINITY)),
            }
        } else if let Ok(float) = value.cast::<PyFloat>() {
            self.scalar(&float.value())
        } else if value.is_none() {
            self.scalar(&())
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            self.array(tuple.iter(), place, depth + 1)
        } else {
            Err(refuse(&format!("it holds a value of type {}", value.get_type().name()?)))
        }
    }

    fn scalar(&mut self, value: &impl Serialize) -> PyResult<()> {
        serde_json::to_writer(&mut self.json, value).map_err(|error| refuse(&error.to_string()))
    }

    fn object(&mut self, dict: &Bound<PyDict>, place: Place, depth: usize) -> PyResult<()> {
        self.json.push(b'{');
        for (key, value) in dict {
            let key = text(key.cast().map_err(|_| refuse("it has a key that is no string"))?)?;
            let inner = match (place, &*key) {
                (Place::Reply, "result") => Place::Reply,
                (Place::Reply, "nodes") => Place::Nodes,
                (Place::Node, "name") => Place::Name,
                (Place::Node, member) if UNREAD_MEMBERS.contains(&member) => continue,
                (Place::Name, "sources") if !are_kept(&value) => continue,
                _ => Place::Elsewhere,
            };
            self.scalar(&key)?;
            self.json.push(b':');
            self.value(&value, inner, depth)?;
            self.json.push(b',');
        }
        self.close(b'}');
        Ok(())
    }

    fn array<'py>(
        &mut self,
        items: impl Iterator<Item = Bound<'py, PyAny>>,
        place: Place,
        depth: usize,
    ) -> PyResult<()> {
        let holds_nodes = matches!(place, Place::Reply | Place::Nodes);
        self.json.push(b'[');
        for item in items {
            self.value(&item, if holds_nodes { Place::Node } else { Place::Elsewhere }, depth)?;
            self.json.push(b',');
        }
        self.close(b']');
        Ok(())
    }

    fn close(&mut self, bracket: u8) {
        self.json.pop_if(|last| *last == b',');
        self.json.push(bracket);
    }
}

fn are_kept(sources: &Bound<PyAny>) -> bool {
    let Ok(sources) = sources.cast::<PyList>() else { return true };
    sources.iter().any(|source| {
        let kind = source.get_item(intern!(source.py(), "type"));
        kind.is_ok_and(|kind| kind.cast::<PyString>().is_ok_and(|kind| kind == KEPT_SOURCE))
    })
}

fn refuse(reason: &str) -> PyErr {
    exception(ErrorKind::InvalidInput, &format!("the input cannot be written as JSON: {reason}"))
}
