//! A tool's arguments, checked and typed.

use anyhow::{Context, Result, anyhow, bail};
use axsnap_browser::Direction;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::table::{Kind, Tool};

pub struct Call {
    pub request: Request,
    /// A query whose matches take the place of an action's view.
    pub find: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Request {
    Navigate {
        url: String,
    },
    Snapshot {
        r#ref: Option<String>,
        view: Option<ViewName>,
        #[serde(default)]
        urls: bool,
        cursor: Option<String>,
    },
    Find {
        query: String,
        #[serde(default)]
        regex: bool,
        role: Option<String>,
    },
    Click {
        r#ref: String,
        mode: Option<ClickMode>,
    },
    Fill {
        fields: Vec<Field>,
        #[serde(default)]
        submit: bool,
        click: Option<String>,
    },
    Press {
        key: String,
        r#ref: Option<String>,
    },
    Drag {
        r#ref: String,
        to: String,
    },
    Scroll {
        r#ref: Option<String>,
        direction: Option<Direction>,
    },
    Wait {
        text: String,
        #[serde(default)]
        gone: bool,
        seconds: Option<u16>,
    },
    Tabs {
        select: Option<usize>,
        close: Option<usize>,
        open: Option<String>,
    },
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    Screenshot {
        r#ref: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ViewName {
    Full,
    Outline,
    Interactive,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClickMode {
    Double,
    Right,
    Hover,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub r#ref: String,
    value: Value,
}

impl Field {
    /// Models write `true`, `3` or a list where the schema says text, and mean the obvious.
    pub fn text(&self) -> Result<String> {
        let scalar = |value: &Value| match value {
            Value::String(text) => Ok(text.clone()),
            Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
            _ => Err(anyhow!("a field's value must be text")),
        };
        match &self.value {
            Value::Array(values) => {
                Ok(values.iter().map(scalar).collect::<Result<Vec<_>>>()?.join("|"))
            }
            value => scalar(value),
        }
    }
}

impl Call {
    pub fn parse(tool: &Tool, mut arguments: Map<String, Value>) -> Result<Self> {
        arguments.retain(|_, value| !value.is_null());
        let usage = || {
            let names = tool
                .parameters
                .iter()
                .map(|it| [it.name, if it.required { "" } else { "?" }].concat());
            format!("{} takes {{{}}}", tool.name, names.collect::<Vec<_>>().join(", "))
        };
        for (name, value) in &arguments {
            let Some(parameter) = tool.parameters.iter().find(|it| it.name == name) else {
                bail!("{}, not {name:?}", usage());
            };
            let (fits, expected) = match parameter.kind {
                Kind::Text | Kind::Choice(_) => (value.is_string(), "a string"),
                Kind::Boolean => (value.is_boolean(), "true or false"),
                Kind::Integer => (value.is_u64(), "a whole number"),
                Kind::Fields => (value.is_array(), "a list of {ref, value}"),
            };
            if !fits {
                bail!("{name} must be {expected}");
            }
        }
        let find = arguments.remove("find");
        let find = find.as_ref().and_then(Value::as_str).filter(|query| !query.trim().is_empty());
        let request =
            serde_json::from_value(json!({ tool.name: arguments })).with_context(usage)?;
        Ok(Self { request, find: find.map(str::to_owned) })
    }
}

#[cfg(test)]
mod tests {
    use super::super::table::TOOLS;
    use super::*;

    fn samples(kind: Kind) -> Vec<Value> {
        match kind {
            Kind::Text => vec![json!("e1")],
            Kind::Boolean => vec![json!(true)],
            Kind::Integer => vec![json!(1)],
            Kind::Choice(choices) => choices.iter().map(|choice| json!(choice)).collect(),
            Kind::Fields => vec![json!([{ "ref": "e1", "value": "a" }])],
        }
    }

    #[test]
    fn the_table_and_the_types_agree() {
        for tool in &TOOLS {
            let required = tool.parameters.iter().filter(|it| it.required);
            let least: Map<_, _> =
                required.map(|it| (it.name.into(), samples(it.kind).remove(0))).collect();
            for parameter in tool.parameters {
                let mut arguments = least.clone();
                arguments.remove(parameter.name);
                assert_eq!(Call::parse(tool, arguments.clone()).is_err(), parameter.required);
                for sample in samples(parameter.kind) {
                    arguments.insert(parameter.name.into(), sample);
                    assert!(Call::parse(tool, arguments.clone()).is_ok(), "{arguments:?}");
                }
            }
        }
    }

    #[test]
    fn a_wrong_argument_is_named_beside_the_right_ones() {
        let arguments = json!({ "target": "e1" }).as_object().unwrap().clone();
        let error = Call::parse(Tool::named("click").unwrap(), arguments).err().unwrap();
        assert_eq!(error.to_string(), r#"click takes {ref, mode?, find?}, not "target""#);
    }
}
