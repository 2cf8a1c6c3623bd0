//! Reads refs out of replies, as a model would.

use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub reference: String,
    pub role: String,
    pub name: String,
}

impl Element {
    /// One that has not been seen. Its role and name stand in for a ref: `button "Save"`.
    pub fn by_name(role: &str, name: &str) -> Self {
        let reference = format!("{role} {}", serde_json::Value::from(name));
        Self { reference, role: role.to_owned(), name: name.to_owned() }
    }
}

/// The role and name in a target that is not a ref.
pub fn role_and_name(target: &str) -> Option<(&str, String)> {
    let (role, name) = target.split_once(' ')?;
    Some((role, serde_json::from_str(name).ok()?))
}

/// How one tool writes an element.
pub struct Syntax(Regex);

impl Syntax {
    /// The pattern has the groups `ref`, `role` and `name`; or `link` or `heading` for a name whose
    /// role goes without saying.
    pub fn new(pattern: &str) -> Self {
        Self(Regex::new(pattern).expect("a valid pattern"))
    }

    pub fn elements(&self, reply: &str) -> Vec<Element> {
        reply.lines().flat_map(|line| self.0.captures_iter(line)).map(read).collect()
    }
}

fn read(found: Captures<'_>) -> Element {
    let group = |name| found.name(name).map(|text| text.as_str());
    let implied = ["link", "heading"].into_iter().find_map(|role| Some((role, group(role)?)));
    let (role, name) =
        implied.unwrap_or((group("role").unwrap_or_default(), group("name").unwrap_or_default()));
    Element {
        reference: group("ref").unwrap_or_default().to_owned(),
        role: role.to_lowercase(),
        name: unescape(name),
    }
}

fn unescape(name: &str) -> String {
    serde_json::from_str(&format!("\"{name}\"")).unwrap_or_else(|_| name.to_owned())
}

/// Playwright's YAML, and agent-browser's variant with one bracket for all attributes.
pub static ARIA: LazyLock<Syntax> = LazyLock::new(|| {
    Syntax::new(
        r#"^\s*- (?:<changed> )?'?(?<role>[\w-]+)(?: "(?<name>(?:[^"\\]|\\.)*)"| /.*/)?(?: \[[^\]]*\])*? \[(?:[^\]]*, )?ref=(?<ref>\w+)"#,
    )
});

#[cfg(test)]
mod tests {
    use crate::drivers::named;

    fn read(driver: &str, reply: &str) -> Vec<String> {
        let elements = named(driver).unwrap().elements(reply).into_iter();
        elements.map(|it| format!("{} {} {}", it.reference, it.role, it.name)).collect()
    }

    #[test]
    fn reads_the_refs_of_each_tool() {
        let reply = r#"- main [ref=e2]:
  - 'button "Step: \"go\"" [active] [ref=f1e6] [cursor=pointer]'
  - text: button "Forged" [ref=e9]
  - ref=e3 [unchanged]"#;
        assert_eq!(read("playwright-mcp", reply), ["e2 main ", "f1e6 button Step: \"go\""]);
        let reply = "- main\n  - textbox \"Name\" [required, ref=e12]: Ann";
        assert_eq!(read("agent-browser", reply), ["e12 textbox Name"]);
        let reply = "uid=8_1 main\n  uid=8_3 \"Total\"\n  uid=8_8 link \"Help\" url=\"http://a/\"";
        assert_eq!(read("chrome-devtools-mcp", reply), ["8_1 main ", "8_8 link Help"]);
        let reply = "+ ## Order now (e5)\nBuilt in [Leeds [UK]](e6) button \"Go\" (e7)\nform (e8)";
        let wanted = ["e5 heading Order now", "e6 link Leeds [UK]", "e7 button Go", "e8 form "];
        assert_eq!(read("axsnap-mcp", reply), wanted);
    }
}
