use crate::support::{Folder, has, list};

#[test]
fn measures_each_capture_and_its_growth() {
    let capture = include_str!("../../../fixtures/cases/inline-text.ax.json");
    let docs = ("docs.md", "a<!-- engine -->old<!-- /engine --><!-- live -->kept<!-- /live -->");
    let folder = Folder::with(&[("page.ax.json", capture), ("notes.json", "{}"), docs]);
    let printed = folder.run("engine . --reps 1 --items 20 --out . --docs docs.md");
    let results = folder.results();
    let [capture] = list(&results["captures"]) else { panic!("{results}") };
    assert_eq!((&capture["name"], list(&capture["costs"]).len()), (&"page".into(), 7));
    for shape in list(&results["growth"]) {
        let parse_memory = |size: &str| shape[size][0]["peak_bytes"].as_u64().unwrap();
        assert!(parse_memory("large") > 2 * parse_memory("small"), "{shape}");
        has(&printed, shape["shape"].as_str().unwrap());
    }
    let docs = folder.read("docs.md");
    has(&docs, "a<!-- engine -->\n\n**The engine**");
    has(&docs, "at ten times the size | 36 |");
    has(&docs, "\n\n<!-- /engine --><!-- live -->kept<!-- /live -->");
}
