//! The tool table as subcommands: required arguments by position, the others as options.

use axsnap_session::{Definition, Kind, Parameter, TOOLS};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, Subcommand, value_parser};
use serde_json::{Map, Value, json};

pub const SERVE: &str = "background-process";
const CLOSE: &str = "close";

#[derive(Clone, Debug)]
pub enum Verb {
    Tool { name: &'static str, arguments: Map<String, Value> },
    Close,
    Serve,
}

impl Subcommand for Verb {
    fn augment_subcommands(command: Command) -> Command {
        let subcommand = |tool: &Definition| {
            Command::new(tool.name())
                .about(tool.description())
                .args(tool.parameters().iter().map(argument))
        };
        command
            .subcommands(TOOLS.iter().map(subcommand))
            .subcommand(
                Command::new(CLOSE).about("Close the browser and end its background process"),
            )
            .subcommand(Command::new(SERVE).hide(true))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        [CLOSE, SERVE].contains(&name) || named(name).is_some()
    }
}

impl FromArgMatches for Verb {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let missing = || clap::Error::new(ErrorKind::MissingSubcommand);
        match matches.subcommand().ok_or_else(missing)? {
            (CLOSE, _) => Ok(Self::Close),
            (SERVE, _) => Ok(Self::Serve),
            (name, matches) => {
                let tool = named(name).ok_or_else(missing)?;
                let given = |it: &Parameter| Some((it.name().to_owned(), value(it, matches)?));
                Ok(Self::Tool {
                    name: tool.name(),
                    arguments: tool.parameters().iter().filter_map(given).collect(),
                })
            }
        }
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn named(name: &str) -> Option<&'static Definition> {
    TOOLS.iter().find(|tool| tool.name() == name)
}

fn argument(parameter: &Parameter) -> Arg {
    let argument = Arg::new(parameter.name()).help(parameter.help());
    let argument = match parameter.required {
        true => argument.required(true),
        false => argument.long(parameter.name()),
    };
    match parameter.kind {
        Kind::Text => argument,
        Kind::Boolean if parameter.required => argument.value_parser(value_parser!(bool)),
        Kind::Boolean => argument.action(ArgAction::SetTrue),
        Kind::Integer => argument.value_parser(value_parser!(u32)),
        Kind::Choice(choices) => argument.value_parser(choices.to_vec()),
        Kind::Fields => argument.value_name("ref=value").num_args(1..).value_parser(field),
    }
}

fn field(text: &str) -> Result<Value, &'static str> {
    let (reference, value) = text.split_once('=').ok_or("write a field as e5=value")?;
    Ok(json!({ "ref": reference, "value": value }))
}

fn value(parameter: &Parameter, matches: &ArgMatches) -> Option<Value> {
    let name = parameter.name();
    Some(match parameter.kind {
        Kind::Text | Kind::Choice(_) => json!(matches.get_one::<String>(name)?),
        Kind::Boolean => json!(matches.get_one::<bool>(name)?),
        Kind::Integer => json!(matches.get_one::<u32>(name)?),
        Kind::Fields => matches.get_many::<Value>(name)?.cloned().collect(),
    })
}
