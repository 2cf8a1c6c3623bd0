//! A tool's definition, and a call of it whose arguments have been checked.

use std::pin::Pin;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::timeout;

use super::parameter::{Kind, Parameter};
use crate::delivery::Output;
use crate::error::{Error, ErrorKind, Result, STUCK};
use crate::shown::Report;
use crate::visit::Visit;

/// What MCP puts before a tool's name.
pub const PREFIX: &str = "browser_";

/// A tool's handler. Its arguments are the type's fields.
///
/// Every word of its texts is paid for in each conversation, so a name that says enough has no help.
pub(crate) trait Tool: Arguments + Send + Sync + 'static {
    const NAME: &str;
    const ABOUT: &str;
    const READS_ONLY: bool = false;

    /// What this call may take beyond the time-out.
    fn allowance(&self) -> Duration {
        Duration::ZERO
    }

    /// Work that has time limits of its own.
    fn prepare(&self, _: &mut Visit) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }

    fn run(&self, visit: &mut Visit) -> impl Future<Output = Result<Outcome>> + Send;
}

/// How a tool ended.
pub(crate) enum Outcome {
    /// It has something of its own to say.
    Answer(Output),
    /// It acted, and the page tells the rest.
    Acted(Report),
}

impl Outcome {
    /// An action whose reply is what changed, or the matches of `find`.
    pub fn acted(find: &Option<String>) -> Self {
        Self::Acted(Report { afresh: false, find: find.clone() })
    }

    /// An action whose reply is the page, or the matches of `find`.
    pub fn arrived(find: &Option<String>) -> Self {
        Self::Acted(Report { afresh: true, find: find.clone() })
    }
}

/// A type that an argument can have.
pub(crate) trait Argument: Sized {
    const KIND: Kind;
    const REQUIRED: bool = true;

    /// Reads a value, which is null if it was left out.
    fn read(name: &str, value: &Value, catalog: &Catalog) -> Result<Self>;
}

/// All the arguments of a tool. [`arguments!`] implements it.
pub(crate) trait Arguments: Sized {
    const PARAMETERS: &[Parameter];

    fn read(given: &Value, catalog: &Catalog) -> Result<Self>;
}

/// Declares the arguments of a tool. A field's doc comment is the help that a model reads.
macro_rules! arguments {
    (struct $name:ident { $($(#[doc = $help:literal])* $field:ident: $type:ty,)* }) => {
        pub(crate) struct $name { $($field: $type,)* }

        impl $crate::tool::Arguments for $name {
            const PARAMETERS: &[$crate::tool::Parameter] = &[$($crate::tool::Parameter {
                name: stringify!($field),
                help: concat!($($help),*),
                kind: <$type as $crate::tool::Argument>::KIND,
                required: <$type as $crate::tool::Argument>::REQUIRED,
            },)*];

            fn read(
                given: &serde_json::Value,
                catalog: &$crate::tool::Catalog,
            ) -> $crate::error::Result<Self> {
                Ok(Self { $($field: {
                    let name = stringify!($field).trim_start_matches("r#");
                    $crate::tool::Argument::read(name, &given[name], catalog)?
                },)* })
            }
        }
    };
}
pub(crate) use arguments;

/// A tool as a model is told of it.
#[derive(Debug)]
pub struct Definition {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    reads_only: bool,
    read: fn(&Value, &Catalog) -> Result<Box<dyn Handler>>,
}

impl Definition {
    pub(crate) const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::ABOUT,
            parameters: T::PARAMETERS,
            reads_only: T::READS_ONLY,
            read: |given, catalog| Ok(Box::new(T::read(given, catalog)?)),
        }
    }

    /// The name, without MCP's prefix.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the tool does.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Whether the tool leaves the page as it is.
    pub fn reads_only(&self) -> bool {
        self.reads_only
    }

    /// The JSON Schema of the arguments.
    pub fn input_schema(&self) -> Map<String, Value> {
        let properties: Map<_, _> =
            self.parameters.iter().map(|it| (it.name().to_owned(), it.schema())).collect();
        let required: Vec<_> =
            self.parameters.iter().filter(|it| it.required).map(Parameter::name).collect();
        let mut schema = Map::new();
        schema.insert("type".to_owned(), "object".into());
        schema.insert("properties".to_owned(), properties.into());
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        schema
    }

    #[doc(hidden)]
    pub fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    fn misuse(&self, fault: &str) -> Error {
        let name = |it: &Parameter| [it.name(), if it.required { "" } else { "?" }].concat();
        let names: Vec<_> = self.parameters.iter().map(name).collect();
        Error::invalid(format!("{} takes {{{}}}, {fault}", self.name, names.join(", ")))
    }
}

/// The tools of one session.
pub(crate) struct Catalog {
    tools: &'static [Definition],
}

impl Catalog {
    pub fn new(tools: &'static [Definition]) -> Self {
        Self { tools }
    }

    pub fn listed(&self) -> impl Iterator<Item = &'static Definition> {
        self.tools.iter()
    }

    fn named(&self, name: &str) -> Result<&'static Definition> {
        let bare = name.strip_prefix(PREFIX).unwrap_or(name);
        self.listed().find(|tool| tool.name == bare).ok_or_else(|| {
            let names: Vec<_> = self.listed().map(Definition::name).collect();
            Error::invalid(format!("there is no tool {name:?}; there are {}", names.join(", ")))
        })
    }

    pub fn step(&self, name: &str, given: Value) -> Result<Step> {
        let tool = self.named(name)?;
        if !given.is_object() && !given.is_null() {
            return Err(tool.misuse("as an object"));
        }
        let is_known = |name: &str| tool.parameters.iter().any(|it| it.name() == name);
        let mut members = given.as_object().into_iter().flatten();
        if let Some((name, _)) = members.find(|(name, value)| !value.is_null() && !is_known(name)) {
            return Err(tool.misuse(&format!("not {name:?}")));
        }
        let is_missing = |it: &&Parameter| it.required && given[it.name()].is_null();
        if let Some(missing) = tool.parameters.iter().find(is_missing) {
            return Err(tool.misuse(&format!("but {} is missing", missing.name())));
        }
        Ok(Step { handler: (tool.read)(&given, self)? })
    }
}

type Work<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// A [`Tool`] of any type.
trait Handler: Send + Sync {
    fn allowance(&self) -> Duration;
    fn prepare<'a>(&'a self, visit: &'a mut Visit) -> Work<'a, ()>;
    fn run<'a>(&'a self, visit: &'a mut Visit) -> Work<'a, Outcome>;
}

impl<T: Tool> Handler for T {
    fn allowance(&self) -> Duration {
        Tool::allowance(self)
    }

    fn prepare<'a>(&'a self, visit: &'a mut Visit) -> Work<'a, ()> {
        Box::pin(Tool::prepare(self, visit))
    }

    fn run<'a>(&'a self, visit: &'a mut Visit) -> Work<'a, Outcome> {
        Box::pin(Tool::run(self, visit))
    }
}

/// A call whose arguments have been checked.
pub(crate) struct Step {
    handler: Box<dyn Handler>,
}

impl Step {
    /// Runs the tool, and says what came of it.
    pub async fn answer(&self, visit: &mut Visit) -> Result<Output> {
        self.handler.prepare(visit).await?;
        let limit = visit.limit.saturating_add(self.handler.allowance());
        let work = async {
            match self.handler.run(visit).await? {
                Outcome::Answer(output) => Ok(output),
                Outcome::Acted(report) => visit.report(report).await,
            }
        };
        timeout(limit, work).await.unwrap_or_else(|_| {
            let message = format!("the page did not answer within {limit:?}; {STUCK}");
            Err(Error::new(ErrorKind::Timeout, message))
        })
    }
}
