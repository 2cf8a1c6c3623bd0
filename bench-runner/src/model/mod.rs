//! A thin agent loop: the same prompt and turn limit for every driver.

mod anthropic;
mod api;
mod endpoint;
mod openai;
mod responses;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use url::Url;

use self::api::{Api, Effort, ToolResult, Turn};
pub use self::api::{Conversation, ToolCall, ToolDefinition};
use self::endpoint::{Answer, Endpoint, Failure};
use crate::drivers::Reply;
use crate::price::{Prices, Usage};
use crate::runtime;

/// A name of its own, so that no key is sent to an endpoint unless the user means it to be.
const KEY_VARIABLE: &str = "AXSNAP_MODEL_KEY";

const ANSWER_MARK: &str = "ANSWER:";

#[derive(clap::Args)]
#[command(
    next_help_heading = "Model runs (the key, if one is needed, is read from AXSNAP_MODEL_KEY)"
)]
pub struct Options {
    /// Let this model drive the tasks instead of the scripts
    #[arg(long, value_name = "NAME", requires_all = ["endpoint", "api"])]
    model: Option<String>,
    /// The API's base address, up to and including its /v1
    #[arg(long, value_name = "URL", requires = "model")]
    endpoint: Option<Url>,
    /// The protocol that the endpoint speaks
    #[arg(long, requires = "model")]
    api: Option<Protocol>,
    /// The most replies that the model may give in one task
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    max_turns: u32,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    prices: Prices,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Protocol {
    Anthropic,
    Openai,
    OpenaiResponses,
}

/// What the results record of a model. The endpoint may be private, so it is left out.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: String,
    api: Protocol,
    pub max_turns: u32,
    #[serde(default)]
    effort: Effort,
    pub prices: Prices,
}

/// What one run took of the model.
#[derive(Default, Serialize, Deserialize)]
pub struct Spending {
    pub turns: u32,
    pub usage: Usage,
    pub dollars: f64,
    /// Waiting for the endpoint.
    pub milliseconds: f64,
}

pub struct Model {
    pub settings: Settings,
    api: &'static dyn Api,
    endpoint: Endpoint,
}

impl Model {
    pub fn from_options(options: &Options) -> Result<Option<Self>> {
        let Options { model: Some(name), endpoint: Some(base), api: Some(protocol), .. } = options
        else {
            return Ok(None);
        };
        let Options { max_turns, prices, .. } = *options;
        let api: &dyn Api = match protocol {
            Protocol::Anthropic => &anthropic::Anthropic,
            Protocol::Openai => &openai::OpenAi,
            Protocol::OpenaiResponses => &responses::Responses,
        };
        let key = std::env::var(KEY_VARIABLE).ok();
        let endpoint = Endpoint::new(base, api.path(), api.headers(key.as_deref().map(str::trim)))?;
        let effort = options.effort.clone();
        let settings = Settings { name: name.clone(), api: *protocol, max_turns, effort, prices };
        Ok(Some(Self { settings, api, endpoint }))
    }

    /// The inner result is the model's answer or why it has none; the outer, a broken endpoint.
    /// `run` tells the model of its mistakes in a reply, and fails only if the tools have died.
    pub fn solve(
        &self,
        goal: &str,
        mut conversation: Conversation,
        mut run: impl FnMut(ToolCall) -> Result<Reply>,
    ) -> Result<(Result<String>, Spending)> {
        conversation.messages.push(self.api.user_message(goal));
        let mut spending = Spending::default();
        while spending.turns < self.settings.max_turns {
            runtime::ensure_not_interrupted()?;
            let turn = match self.ask(&conversation, &mut spending) {
                Ok(turn) => turn,
                Err((failure, error)) => {
                    // A driver that cannot even begin has not failed the task.
                    let fails_run = spending.turns > 0
                        && (failure == Failure::Conversation
                            || failure == Failure::Server && self.takes_opening(&mut conversation));
                    return if fails_run { Ok((Err(error), spending)) } else { Err(error) };
                }
            };
            if turn.calls.is_empty() || turn.cut_short.is_some() {
                return Ok((final_answer(&turn), spending));
            }
            let answer = |call: ToolCall| Ok(ToolResult::new(call.id.clone(), run(call)?));
            let results: Result<Vec<_>> = turn.calls.into_iter().map(answer).collect();
            conversation.messages.extend(turn.messages);
            match results {
                Ok(results) => conversation.messages.extend(self.api.result_messages(&results)),
                Err(dead_tool) => return Ok((Err(dead_tool), spending)),
            }
        }
        Ok((Err(anyhow!("no answer within {} turns", spending.turns)), spending))
    }

    /// Cuts the conversation back to its first request. If that is answered, the server is up.
    fn takes_opening(&self, conversation: &mut Conversation) -> bool {
        conversation.messages.truncate(1);
        self.ask(conversation, &mut Spending::default()).is_ok()
    }

    fn ask(&self, conversation: &Conversation, spending: &mut Spending) -> Answer<Turn> {
        let start = std::time::Instant::now();
        let mut request =
            self.api.request(&self.settings.name, &self.settings.effort, conversation);
        // A model that does not reason refuses even an empty setting for it.
        if let Some(fields) = request.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        let response = self.endpoint.post(&request)?;
        let mut turn = (self.api.read_turn(&response))
            .context("the endpoint's reply does not fit --api")
            .map_err(|error| (Failure::Endpoint, error))?;
        // Through the Responses API, llama.cpp calls a reply complete although the limit cut it.
        let limit = self.settings.effort.max_output_tokens;
        if limit.is_some_and(|limit| turn.usage.output >= limit as usize) {
            turn.cut_short.get_or_insert_with(|| "max_output_tokens".to_owned());
        }
        spending.turns += 1;
        spending.usage += turn.usage;
        spending.milliseconds += runtime::milliseconds_since(start);
        spending.dollars = self.settings.prices.dollars(spending.usage);
        Ok(turn)
    }
}

fn final_answer(turn: &Turn) -> Result<String> {
    if let Some(reason) = &turn.cut_short {
        return Err(anyhow!("the model was stopped: {reason}"));
    }
    let (_, answer) =
        turn.text.rsplit_once(ANSWER_MARK).context("the model gave no ANSWER line")?;
    Ok(answer.trim().to_owned())
}
