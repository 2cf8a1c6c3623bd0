//! Seeded filler that reads, and tokenizes, like English.

use std::ops::Range;

const SUBJECTS: &[&str] = &[
    "canal locks",
    "tide tables",
    "signal boxes",
    "grain barges",
    "water meters",
    "stone bridges",
    "night ferries",
    "weather buoys",
    "pump houses",
    "river gauges",
    "harbour cranes",
    "toll books",
    "survey maps",
    "flood gates",
    "mill races",
    "towing paths",
    "coal wharves",
    "sluice valves",
    "pilot boats",
    "lamp rooms",
    "rope works",
    "dry docks",
    "reed beds",
    "swing bridges",
];
const OPENINGS: &[&str] = &[
    "In most districts",
    "For a generation",
    "After the first survey",
    "By the end of the century",
    "According to the ledgers",
    "Despite the cost",
    "During dry summers",
    "Where the ground is soft",
    "Once the railway arrived",
    "In the upper valley",
    "Under the new charter",
    "With few exceptions",
];
const VERBS: &[&str] = &[
    "slowly replaced",
    "depended on",
    "were inspected alongside",
    "cost more than",
    "outlasted",
    "were financed by the sale of",
    "shared their keepers with",
    "were rebuilt before",
    "drew trade away from",
    "were recorded separately from",
];
const ENDINGS: &[&str] = &[
    "although nobody had planned it",
    "which the owners came to regret",
    "and the tolls rose to match",
    "until a hard winter closed the route",
    "as the engineers had warned",
    "at least on paper",
    "because timber had become scarce",
    "while the towns argued over repairs",
    "so the work was often done at night",
    "and the practice soon spread downstream",
];

pub struct Writer(fastrand::Rng);

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn number(&mut self, range: Range<u32>) -> u32 {
        self.0.u32(range)
    }

    pub fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.number(0..choices.len() as u32) as usize]
    }

    pub fn subject(&mut self) -> &'static str {
        self.pick(SUBJECTS)
    }

    /// A user name.
    pub fn handle(&mut self) -> String {
        format!("{}{}", self.subject().replace(' ', ""), self.number(10..99))
    }

    pub fn title(&mut self) -> String {
        let question = self.pick(&["Why", "How", "When", "Where"]);
        format!("{question} {} {} {}", self.subject(), self.pick(VERBS), self.subject())
    }

    pub fn sentence(&mut self) -> String {
        let subject = self.subject();
        self.sentence_about(subject)
    }

    fn sentence_about(&mut self, subject: &str) -> String {
        let (opening, verb, ending) = (self.pick(OPENINGS), self.pick(VERBS), self.pick(ENDINGS));
        format!("{opening}, {subject} {verb} {}, {ending}.", self.subject())
    }

    /// HTML in which every other sentence has a link, as in an encyclopaedia.
    pub fn paragraph(&mut self, sentences: usize) -> String {
        let sentence = |index: usize| {
            let subject = self.subject();
            let slug = subject.replace(' ', "-");
            match index % 4 {
                0 | 2 => self.sentence_about(&format!("<a href=/topics/{slug}>{subject}</a>")),
                1 => self.sentence_about(subject),
                _ => self.sentence_about(&format!("<em>{subject}</em>")),
            }
        };
        format!("<p>{}</p>", (0..sentences).map(sentence).collect::<Vec<_>>().join(" "))
    }
}
