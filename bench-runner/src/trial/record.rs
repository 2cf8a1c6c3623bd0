//! What is kept of a trial: its turns, and what they add up to.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::tool::Tool;
use crate::machine::Machine;
use crate::model::Spending;
use crate::output::write_atomically;
use crate::price::Usage;
use crate::report::grouped;
use crate::stored::Stored;
use crate::tokens::o200k;

pub const RULES: &str = "Do the job in the app's pages, through the browser tool. You may chain \
    its commands, filter their output and run scripts in the page. Do not call the app's API or \
    its own script objects, fetch its pages in another way, or read files outside your working \
    folder, other than those that the tool names. Take as few turns and read as few tokens as \
    you can, but get the job right.";

/// The estimate that Anthropic documents.
const PIXELS_A_TOKEN: u64 = 750;
/// Assumed of a picture that is not a PNG.
const VIEWPORT_PIXELS: u64 = 1280 * 720;

/// One shell line or one call of an MCP tool, with all that came back.
#[derive(Default, Serialize, Deserialize)]
pub struct Turn {
    pub sent: String,
    pub read: String,
    pub picture_tokens: usize,
    pub milliseconds: f64,
}

pub fn picture_tokens(file: &[u8]) -> usize {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    let pixels = decoder.read_header_info().map(|it| u64::from(it.width) * u64::from(it.height));
    // Larger pictures are scaled down before a model sees them.
    (pixels.unwrap_or(VIEWPORT_PIXELS) / PIXELS_A_TOKEN).min(1600) as usize
}

/// Tokens are o200k.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub turns: usize,
    pub sent: usize,
    pub read: usize,
    /// The skill file or tool definitions, once.
    pub instructions: usize,
    /// All that the model is given over the conversation, the instructions included.
    pub input: usize,
}

impl Cost {
    /// The model is asked once for each turn and once for its answer, each time with all before.
    pub fn of(instructions: &str, job: &str, turns: &[Turn]) -> Self {
        let instructions = o200k(instructions);
        let mut context = instructions + o200k(job);
        let mut cost = Self { turns: turns.len(), instructions, input: context, ..Self::default() };
        for turn in turns {
            let (sent, read) = (o200k(&turn.sent), o200k(&turn.read) + turn.picture_tokens);
            context += sent + read;
            cost.sent += sent;
            cost.read += read;
            cost.input += context;
        }
        cost
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub job: String,
    pub seed: u32,
    pub text: String,
    pub tool: Tool,
    /// The app and the tool, each with its version.
    pub versions: [String; 2],
    pub player: String,
    pub machine: Machine,
    /// Why the job does not count as done.
    pub fault: Option<String>,
    pub answer: String,
    pub cost: Cost,
    /// From the first turn to the finish, and the part of that in the turns' commands.
    pub seconds: f64,
    pub tool_seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Spending>,
}

impl Stored for Record {
    const KIND: (&str, &str) = ("kind", "play");
    const COMMAND: &str = "play";
}

impl Record {
    /// Writes the record, and a transcript beside it.
    pub fn write(&self, folder: &Path, turns: &[Turn]) -> Result<()> {
        let file = folder.join(format!("{}-{}-{}", self.job, self.tool.name(), self.name));
        let mut transcript = format!("{}\n\n{}\n", self.text, self.verdict());
        for (number, turn) in (1..).zip(turns) {
            let (tokens, seconds) =
                (o200k(&turn.read) + turn.picture_tokens, turn.milliseconds / 1e3);
            transcript += &format!("\n=== Turn {number}: {tokens} tokens read, {seconds:.1} s\n");
            transcript += &format!("$ {}\n{}\n", turn.sent, turn.read);
        }
        if !self.answer.is_empty() {
            transcript += &format!("\n=== Answer\n{}\n", self.answer);
        }
        write_atomically(&file.with_extension("txt"), transcript)?;
        self.save(&file.with_extension("json"))
    }

    /// What the player is asked.
    pub fn request(&self) -> String {
        format!("{}\n\n{RULES}", self.text)
    }

    /// What the trial is billed as one conversation, in which each token is fresh once and then
    /// cached. The host's prompt and the instructions are never fresh, as if an earlier job had
    /// cached them: otherwise short instructions would decide the comparison.
    pub fn usage(&self, host_prompt: usize) -> Usage {
        let Cost { turns, sent, read, input, .. } = self.cost;
        let fresh = o200k(&self.request()) + sent + read;
        let cached = host_prompt * (turns + 1) + input.saturating_sub(fresh);
        Usage { fresh, cached, output: sent + o200k(&self.answer) }
    }

    pub fn verdict(&self) -> String {
        let outcome = self.fault.as_ref().map_or("Passed".to_owned(), |it| format!("Failed: {it}"));
        let Cost { turns, sent, read, .. } = self.cost;
        let [sent, read] = [sent, read].map(|tokens| grouped(tokens as f64));
        format!("{outcome}\nTurns: {turns}. Tokens: {sent} sent, {read} read.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_sends_everything_before_it_again() {
        let first = Turn { sent: "go".into(), read: "one two three".into(), ..Turn::default() };
        let second = Turn { sent: "look here".into(), picture_tokens: 100, ..Turn::default() };
        let cost = Cost::of("read this first of all", "the job", &[first, second]);
        let input = 7 + (7 + 4) + (7 + 4 + 102);
        assert_eq!(cost, Cost { turns: 2, sent: 3, read: 103, instructions: 5, input });

        // Only the job with its rules, the calls and their replies are ever fresh.
        let record = Record { cost, ..Record::default() };
        assert_eq!(record.usage(5).fresh, o200k(&record.request()) + 106);
    }
}
