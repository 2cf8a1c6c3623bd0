//! What each fuzz target checks. `scripts/fuzz` runs them; the tests replay `regressions/TARGET/`.

mod generate;

use axsnap::{
    DiffOptions, Encoding, ErrorKind, FindOptions, Format, LocateOptions, Observer,
    ObserverOptions, OutlineOptions, Purpose, RenderOptions, Result, Snapshot, View, ViewKind,
};

const FORMATS: [Format; 4] = [Format::Compact, Format::Aria, Format::Json, Format::Xml];
/// Budgets are the same code in every encoding, and this one needs no vocabulary.
const ENCODING: Encoding = Encoding::Bytes4;

/// The CDP scanner agrees with the serde reference.
pub fn cdp(data: &[u8]) {
    // The reference knows nothing of the other inputs, which start with these keys.
    if let Ok(json) = str::from_utf8(data)
        && !json.contains("axsnap")
    {
        axsnap::internals::assert_agreement(json);
    }
}

/// Any capture file or saved snapshot is refused or can be viewed.
pub fn stored(data: &[u8]) {
    if data.starts_with(b"{") {
        refused_or_viewed(data);
    }
}

/// Any text of another tool is refused or can be viewed.
pub fn peers(data: &[u8]) {
    if !data.starts_with(b"{") {
        refused_or_viewed(data);
    }
}

fn refused_or_viewed(data: &[u8]) {
    if let Ok(page) = Snapshot::parse(data) {
        look_at(&page, FORMATS[data.len() % 4], 80 + data.len() % 100, "a button");
    }
}

/// Any cursor is refused or continues the view, and following real ones ends within the budget.
pub fn cursors(data: &[u8]) {
    let [format, budget, length, rest @ ..] = data else { return };
    let (cursor, tree) = rest.split_at(usize::from(length % 32).min(rest.len()));
    let page = generate::page(tree);
    let budget = usize::from(*budget);
    let mut options = RenderOptions::default().format(FORMATS[usize::from(format % 4)]);
    options = options.encoding(ENCODING).max_tokens(budget);
    if let Err(error) = page.render(&options.clone().cursor(String::from_utf8_lossy(cursor))) {
        assert!(matches!(error.kind(), ErrorKind::InvalidCursor | ErrorKind::BudgetTooSmall));
    }
    let mut seen = Vec::new();
    while let Some(view) = within(page.render(&options), budget) {
        let Some(cursor) = view.cursor().map(str::to_owned) else { break };
        assert!(!seen.contains(&cursor), "the cursor {cursor} came twice");
        options = options.cursor(&cursor);
        seen.push(cursor);
    }
}

/// Every view of any tree, and of its change to any other, is sound.
pub fn views(data: &[u8]) {
    let [format, budget, cut, rest @ ..] = data else { return };
    let (format, budget) = (FORMATS[usize::from(format % 4)], usize::from(*budget));
    let (query, tree) = rest.split_at(rest.len().min(4));
    let page = generate::page(tree);
    look_at(&page, format, budget, &generate::text(query));

    // An edit in the middle leaves most of the two trees alike.
    let at = usize::from(*cut) * generate::NODE_BYTES;
    let edited =
        [tree.get(..at), tree.get(at + generate::NODE_BYTES..)].map(Option::unwrap_or_default);
    let earlier = generate::page(&edited.concat());
    let options = DiffOptions::default().format(format).encoding(ENCODING).max_tokens(budget);
    within(earlier.diff(&page, &options), budget);
    let options = ObserverOptions::default().format(format).encoding(ENCODING).max_tokens(budget);
    let mut observer = Observer::new(options);
    within(observer.observe(earlier), budget);
    within(observer.observe(page), budget);
}

/// Any target is refused, or names an element of the page. No error forges a ref.
pub fn targets(data: &[u8]) {
    let [purpose, length, rest @ ..] = data else { return };
    let (target, tree) = rest.split_at(usize::from(length % 64).min(rest.len()));
    let purposes = [Purpose::Any, Purpose::Click, Purpose::Fill, Purpose::Read];
    let options = LocateOptions::default().purpose(purposes[usize::from(purpose % 4)]);
    let page = generate::page(tree);
    for target in [String::from_utf8_lossy(target).into_owned(), generate::text(target)] {
        match page.locate(&target, &options) {
            Ok(found) => assert!(page.resolve(&found.reference).is_ok(), "{found:?}"),
            Err(error) if target.contains(generate::FORGED_REF) => drop(error),
            Err(error) => assert!(!error.to_string().contains(generate::FORGED_REF), "{error}"),
        }
    }
}

/// Any steps parse, or are refused with a message.
pub fn steps(data: &[u8]) {
    if let Err(error) = axsnap_session::check_steps(&String::from_utf8_lossy(data)) {
        assert!(!error.to_string().is_empty());
    }
}

/// Any file of secrets is refused or read, and a secret after it is then hidden in any text.
pub fn secrets(data: &[u8]) {
    const VALUE: &str = "Zq7vXw9k";
    let file = [data, b"\n\nLAST=", VALUE.as_bytes()].concat();
    let Ok(secrets) = axsnap_session::Secrets::parse(&file) else { return };
    let text = String::from_utf8_lossy(data);
    let hidden = secrets.hide(&format!("{text} {VALUE} {text}"));
    // A file in UTF-16, or a line that is continued, gives the last entry another meaning.
    let is_plain = text.is_ascii() && !text.contains(['\\', '"', '\'']) && !text.contains("LAST");
    assert!(!is_plain || text.contains(VALUE) || !hidden.contains(VALUE), "{hidden}");
}

fn look_at(page: &Snapshot, format: Format, budget: usize, query: &str) {
    let render = RenderOptions::default().format(format).encoding(ENCODING);
    let whole = within(page.render(&render.clone().urls(true)), usize::MAX).expect("no budget");
    if format == Format::Json {
        serde_json::from_str::<serde_json::Value>(whole.text()).expect("json is well-formed");
    }
    within(page.render(&render.clone().max_tokens(budget)), budget);
    within(page.render(&render.clone().interactive(true).depth(budget % 3)), usize::MAX);
    let outline = OutlineOptions::default().format(format).encoding(ENCODING).max_tokens(budget);
    within(page.outline(&outline), budget);

    let find = FindOptions::default().format(format).encoding(ENCODING).max_tokens(budget);
    for (query, options) in
        [(query, find.clone()), (query, find.clone().regex(true)), ("", find.role("link"))]
    {
        let found = within(page.find(query, &options), budget);
        for reference in found.iter().flat_map(View::matches).map(|found| &found.reference) {
            if page.resolve(reference).is_ok() {
                within(page.render(&render.clone().reference(reference)), usize::MAX);
            }
        }
    }
    let copy = Snapshot::parse(page.to_bytes()).expect("a saved snapshot opens");
    let diff = page.diff(&copy, &DiffOptions::default()).expect("no budget");
    assert_eq!(diff.kind(), ViewKind::Unchanged, "{diff}");
}

/// The view, checked against its budget, unless the budget or the query was refused.
fn within(view: Result<View>, budget: usize) -> Option<View> {
    let is_fair = |kind| matches!(kind, ErrorKind::BudgetTooSmall | ErrorKind::InvalidArgument);
    let view = view.inspect_err(|error| assert!(is_fair(error.kind()), "{error}")).ok()?;
    assert!(view.text().len().div_ceil(4) <= budget, "{view}");
    assert!(!view.text().contains(generate::FORGED_REF), "{view}");
    Some(view)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    #[test]
    fn past_faults_stay_fixed() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("regressions");
        let mut replayed = 0;
        for target in folder.read_dir().unwrap().map(Result::unwrap) {
            let check = match target.file_name().to_str().unwrap() {
                "cdp" => super::cdp,
                "stored" => super::stored,
                "peers" => super::peers,
                "cursors" => super::cursors,
                "views" => super::views,
                "targets" => super::targets,
                "steps" => super::steps,
                "secrets" => super::secrets,
                other => panic!("no target is called {other}"),
            };
            for input in target.path().read_dir().unwrap() {
                check(&fs::read(input.unwrap().path()).unwrap());
                replayed += 1;
            }
        }
        assert!(replayed > 0);
    }
}
