//! The commands that print one view of a page: `snapshot`, `outline`, `find` and `diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use axsnap::{
    DiffOptions, Encoding, FindOptions, Format, OutlineOptions, RenderOptions, View, count_tokens,
};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::source::{self, Loaded, SourceOptions};
use crate::{NOTHING_FOUND, print};

const SOURCE_HELP: &str = "A URL, an .html file, a capture file, or - for standard input";

/// Print the page, distilled
#[derive(Args)]
#[command(after_help = "\
Examples:
  axsnap snapshot page.json --stats
  axsnap snapshot page.json --ref e12 --urls
  axsnap snapshot page.json --interactive --format aria
  axsnap snapshot page.json --max-tokens 2000      then add --cursor from its last line")]
pub(crate) struct SnapshotCommand {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// Show only what lies behind this ref; a heading's ref opens its section
    #[arg(long = "ref", value_name = "REF")]
    reference: Option<String>,
    /// Show only controls and alerts, with the context that tells twins apart
    #[arg(long, short)]
    interactive: bool,
    /// Print in place what a person cannot see yet, such as a closed drawer
    #[arg(long)]
    hidden: bool,
    /// Show this many levels, and a ref and a size for what is deeper
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    common: Common,
}

/// Print a table of contents with refs and sizes, in 1000 tokens by default
#[derive(Args)]
#[command(after_help = "\
Examples:
  axsnap outline page.json
  axsnap outline page.json --max-tokens 3000       adds deeper headings, fields and buttons")]
pub(crate) struct OutlineCommand {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    #[command(flatten)]
    common: Common,
}

/// Print the best matches for words or a question, in 300 tokens by default
#[derive(Args)]
#[command(after_help = "\
Examples:
  axsnap find page.json \"how long does delivery take\"
  axsnap find page.json \"sign up button\"
  axsnap find page.json --regex '£\\d+' --role table
  axsnap find page.json '' --role checkbox         lists every checkbox")]
pub(crate) struct FindCommand {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// An exact string or a plain question
    #[arg(allow_negative_numbers = true)]
    query: String,
    /// Read the query as a regular expression
    #[arg(long)]
    regex: bool,
    /// Keep only matches in elements of this role, such as button or table
    #[arg(long)]
    role: Option<String>,
    #[command(flatten)]
    common: Common,
}

/// Print what changed between two pages, with the later one's refs
#[derive(Args)]
#[command(after_help = "Example:\n  axsnap diff before.json after.json")]
pub(crate) struct DiffCommand {
    #[arg(help = SOURCE_HELP)]
    before: PathBuf,
    /// The same page later
    after: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct Common {
    /// The syntax
    #[arg(long, default_value = "compact")]
    #[arg(value_parser = PossibleValuesParser::new(["compact", "aria", "json", "xml"]).try_map(Format::try_from))]
    format: Format,
    /// Print every link's target
    #[arg(long)]
    urls: bool,
    /// A hard cap on the tokens of the whole output
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Continue a view that its budget cut
    #[arg(long, value_name = "C")]
    cursor: Option<String>,
    /// How tokens are counted: o200k, cl100k or bytes4
    #[arg(long, default_value_t)]
    encoding: Encoding,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print nodes, bytes and tokens, in and out, on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    sources: SourceOptions,
}

/// Fills in what the options of every view share.
macro_rules! options {
    ($options:ty, $common:expr) => {{
        let Common { format, urls, max_tokens, encoding, cursor, .. } = &$common;
        let options = <$options>::default().format(*format).urls(*urls);
        cursor.iter().fold(options.max_tokens(*max_tokens).encoding(*encoding), <$options>::cursor)
    }};
}

impl SnapshotCommand {
    pub(crate) fn run(self) -> Result<u8> {
        let page = self.common.load(&self.source)?;
        let options = options!(RenderOptions, self.common)
            .interactive(self.interactive)
            .hidden(self.hidden)
            .depth(self.depth);
        let options = self.reference.into_iter().fold(options, RenderOptions::reference);
        self.common.deliver(&page.snapshot.render(&options)?, &page).map(|()| 0)
    }
}

impl OutlineCommand {
    pub(crate) fn run(self) -> Result<u8> {
        let page = self.common.load(&self.source)?;
        let view = page.snapshot.outline(&options!(OutlineOptions, self.common))?;
        self.common.deliver(&view, &page).map(|()| 0)
    }
}

impl FindCommand {
    pub(crate) fn run(self) -> Result<u8> {
        let page = self.common.load(&self.source)?;
        let options = options!(FindOptions, self.common).regex(self.regex);
        let options = self.role.into_iter().fold(options, FindOptions::role);
        let view = page.snapshot.find(&self.query, &options)?;
        self.common.deliver(&view, &page)?;
        Ok(if view.matches().is_empty() { NOTHING_FOUND } else { 0 })
    }
}

impl DiffCommand {
    pub(crate) fn run(self) -> Result<u8> {
        if source::is_stdin(&self.before) && source::is_stdin(&self.after) {
            bail!(
                "only one of the two pages can come from standard input; pass a file for the other"
            );
        }
        let before = self.common.load(&self.before)?.snapshot;
        let after = self.common.load(&self.after)?;
        let view = before.diff(&after.snapshot, &options!(DiffOptions, self.common))?;
        self.common.deliver(&view, &after).map(|()| 0)
    }
}

impl Common {
    fn load(&self, source: &Path) -> Result<Loaded> {
        source::refuse_to_overwrite(source, self.out.as_deref())?;
        self.sources.load(source)
    }

    fn deliver(&self, view: &View, page: &Loaded) -> Result<()> {
        match self.out.as_deref().filter(|out| !source::is_stdin(out)) {
            Some(out) => print::to_file(out, format!("{view}\n").as_bytes())?,
            None => print::result(view.text())?,
        }
        if self.stats {
            print::note(&self.describe(view, page)?);
        }
        Ok(())
    }

    fn describe(&self, view: &View, page: &Loaded) -> Result<String> {
        let stats = page.snapshot.stats();
        let tokens_in = count_tokens(&String::from_utf8_lossy(&page.input), self.encoding)?;
        let (bytes_in, bytes_out, tokens_out) =
            (page.input.len(), view.text().len(), view.tokens()?);
        let times = tokens_in as f64 / tokens_out.max(1) as f64;
        Ok(format!(
            "in:  {} nodes, {bytes_in} bytes, {tokens_in} tokens\n\
             out: {} nodes, {bytes_out} bytes, {tokens_out} tokens ({}), {times:.1} times fewer",
            stats.input_nodes, stats.nodes, self.encoding,
        ))
    }
}
