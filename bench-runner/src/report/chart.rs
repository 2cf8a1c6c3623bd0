//! Bar and line charts, as SVG that needs no script, font or style sheet.

use super::grouped;
use crate::html::escape;

const WIDTH: f64 = 860.0;
const TOP: f64 = 64.0;
const ROW: f64 = 26.0;
const INK: &str = "#1f2328";
const QUIET: &str = "#59636e";
const RULE: &str = "#d8dee4";

#[derive(Default)]
pub struct Bar {
    pub label: String,
    pub colour: &'static str,
    pub value: f64,
    /// The end of a thin line beyond the bar.
    pub whisker: Option<f64>,
    /// Written after the bar.
    pub note: String,
    /// Its cells in the columns at the right.
    pub cells: Vec<String>,
}

/// A label, a colour and the values.
pub type Series<'a> = (&'a str, &'static str, Vec<f64>);

struct Canvas(String);

impl Canvas {
    fn text(&mut self, (x, y): (f64, f64), anchor: &str, colour: &str, text: &str) {
        let text = escape(&text.replace(char::is_control, " "));
        self.0 += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" text-anchor=\"{anchor}\" fill=\"{colour}\">{text}</text>\n"
        );
    }

    fn line(&mut self, points: &[(f64, f64)], colour: &str, width: f64) {
        let points: Vec<String> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.0 += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n",
            points.join(" ")
        );
    }

    fn finish(self, [title, subtitle]: [&str; 2], height: f64) -> String {
        let (title, subtitle) = (escape(title), escape(subtitle));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             font-family=\"system-ui, sans-serif\" font-size=\"12\">\n<title>{title}</title>\n\
             <rect width=\"100%\" height=\"100%\" rx=\"6\" fill=\"#fff\"/>\n\
             <text x=\"12\" y=\"24\" font-size=\"16\" font-weight=\"600\" fill=\"{INK}\">{title}</text>\n\
             <text x=\"12\" y=\"44\" fill=\"{QUIET}\">{subtitle}</text>\n{}</svg>\n",
            self.0
        )
    }
}

/// Horizontal bars from zero, the shortest first. A heading is a title and a line under it.
pub fn bars(heading: [&str; 2], columns: &[&str], mut bars: Vec<Bar>) -> Option<String> {
    const LEFT: f64 = 175.0;
    const CHARACTER: f64 = 6.8;
    const COLUMN: f64 = 92.0;
    let column_end = |index: usize| WIDTH - 16.0 - COLUMN * (columns.len() - 1 - index) as f64;
    let room = WIDTH - LEFT - 20.0 - COLUMN * columns.len() as f64;
    let top = if columns.is_empty() { TOP } else { TOP + 14.0 };
    bars.sort_by(|a, b| a.value.total_cmp(&b.value));
    let end = |bar: &Bar| bar.whisker.unwrap_or(bar.value);
    let fitting = |bar: &Bar| (room - bar.note.len() as f64 * CHARACTER) / end(bar).max(1e-9);
    let scale = bars.iter().map(fitting).reduce(f64::min)?;
    let mut canvas = Canvas(String::new());
    for (index, column) in columns.iter().enumerate() {
        canvas.text((column_end(index), TOP + 2.0), "end", QUIET, column);
    }
    for (row, bar) in bars.iter().enumerate() {
        let y = top + ROW * (row as f64 + 0.5);
        canvas.text((LEFT - 8.0, y), "end", INK, &bar.label);
        canvas.line(&[(LEFT, y), (LEFT + (bar.value * scale).max(1.0), y)], bar.colour, 17.0);
        if let Some(whisker) = bar.whisker {
            canvas.line(&[(LEFT, y), (LEFT + whisker * scale, y)], bar.colour, 2.0);
        }
        canvas.text((LEFT + end(bar) * scale + 8.0, y), "start", INK, &bar.note);
        for (index, cell) in bar.cells.iter().enumerate().take(columns.len()) {
            canvas.text((column_end(index), y), "end", INK, cell);
        }
    }
    Some(canvas.finish(heading, top + ROW * bars.len() as f64 + 12.0))
}

/// Values over steps that count from 1, each line named at its end.
pub fn lines(heading: [&str; 2], series: &[Series<'_>]) -> Option<String> {
    const LEFT: f64 = 70.0;
    const RIGHT: f64 = WIDTH - 250.0;
    const BOTTOM: f64 = 400.0;
    let steps = series.iter().map(|(.., values)| values.len()).max()?;
    let highest = series.iter().flat_map(|(.., values)| values).copied().reduce(f64::max)?;
    let tick = round_step(highest / 6.0);
    let ticks = (highest / tick).ceil().max(1.0);
    let x = |step: usize| LEFT + (RIGHT - LEFT) * step as f64 / (steps.max(2) - 1) as f64;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP - 6.0) * value / (ticks * tick);

    let mut canvas = Canvas(String::new());
    for value in (0..=ticks as u32).map(|index| f64::from(index) * tick) {
        canvas.line(&[(LEFT, y(value)), (RIGHT, y(value))], RULE, 1.0);
        canvas.text((LEFT - 8.0, y(value)), "end", QUIET, &grouped(value));
    }
    for step in 0..steps {
        canvas.text((x(step), BOTTOM + 16.0), "middle", QUIET, &(step + 1).to_string());
    }
    let mut ends: Vec<_> = series.iter().filter_map(|one| Some((one, *one.2.last()?))).collect();
    ends.sort_by(|a, b| a.1.total_cmp(&b.1));
    // From the bottom up, each label keeps clear of the one below and leaves room for those above.
    let mut below = BOTTOM + 15.0;
    for (rank, &((label, colour, values), last)) in ends.iter().enumerate() {
        let points: Vec<_> = (0..).zip(values).map(|(step, &value)| (x(step), y(value))).collect();
        canvas.line(&points, colour, 2.0);
        below = y(last).min(below - 15.0).max(TOP + 15.0 * (ends.len() - 1 - rank) as f64);
        canvas.line(&[(RIGHT + 3.0, y(last)), (RIGHT + 26.0, below)], colour, 0.6);
        canvas.text((RIGHT + 30.0, below), "start", colour, &format!("{label} {}", grouped(last)));
    }
    Some(canvas.finish(heading, BOTTOM + 34.0))
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_step(rough: f64) -> f64 {
    let unit = 10f64.powf(rough.max(1.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= rough).unwrap_or(10.0) * unit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_data_gives_no_chart_and_zeros_give_a_valid_one() {
        assert!(bars(["t", "s"], &[], Vec::new()).is_none());
        let bar = Bar { label: "<b>".into(), ..Bar::default() };
        let zero = [("<b>", "red", vec![0.0])];
        for chart in [bars(["t", "s"], &[], vec![bar]), lines(["t", "s"], &zero)] {
            let chart = chart.unwrap();
            assert!(chart.contains("&lt;b&gt;"), "{chart}");
            assert!(!["<b>", "NaN", "inf"].iter().any(|fault| chart.contains(fault)), "{chart}");
        }
    }
}
