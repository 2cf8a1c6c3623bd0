//! `click`: clicks or hovers.

use axsnap::Purpose;
use axsnap_browser::{ClickOptions, MouseButton};
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::export::{Deed, Name};
use crate::tool::{Outcome, Tool, arguments, choice};
use crate::visit::Visit;

#[derive(Clone, Copy)]
enum Mode {
    Single,
    Double,
    Right,
    Hover,
}

choice!(Mode {
    "single" => Single,
    "double" => Double,
    "right" => Right,
    "hover" => Hover,
});

arguments! {
    struct Click {
        r#ref: String,
        mode: Option<Mode>,
        modifiers: Option<String>,
        /// x,y from its top left
        at: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Click {
    const NAME: &str = "click";
    const ABOUT: &str = "Click or hover";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let point = self.at.as_deref().map(point).transpose()?;
        let options = self.modifiers.iter().fold(ClickOptions::default(), ClickOptions::modifiers);
        let options = point.into_iter().fold(options, |options, (x, y)| options.at(x, y));
        let options = match self.mode.unwrap_or(Mode::Single) {
            Mode::Single => options,
            Mode::Double => options.count(2),
            Mode::Right => options.button(MouseButton::Right),
            Mode::Hover => options.count(0),
        };
        let purpose = if point.is_some() { Purpose::Any } else { Purpose::Click };
        let aim = visit.aim_in_view(&self.r#ref, purpose).await?;
        visit.tab().await?.click_with(&aim.element, &options).await?;
        visit.history.add(self.deed(&aim.name, point));
        Ok(Outcome::acted(&self.find))
    }
}

impl Click {
    fn deed(&self, name: &Name, point: Option<(f64, f64)>) -> Deed {
        let (mode, method) = match self.mode.unwrap_or(Mode::Single) {
            Mode::Single => (None, "click"),
            Mode::Double => (Some("double"), "dblclick"),
            Mode::Right => (Some("right"), "click"),
            Mode::Hover => (Some("hover"), "hover"),
        };
        let keys = self.modifiers.as_ref().map(|keys| keys.split('+').map(str::trim).collect());
        let options: [(&str, Option<Value>); 3] = [
            ("button", (mode == Some("right")).then(|| "right".into())),
            ("modifiers", keys),
            ("position", point.map(|(x, y)| json!({ "x": x, "y": y }))),
        ];
        let options: Map<_, _> =
            options.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let options =
            if options.is_empty() { String::new() } else { Value::from(options).to_string() };
        let deed = Deed::new(Self::NAME).word(name.target()).option("mode", mode);
        let deed = deed.option("modifiers", self.modifiers.as_ref()).option("at", self.at.as_ref());
        deed.code(format!("{}.{method}({options})", name.locator()))
    }
}

fn point(text: &str) -> Result<(f64, f64)> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
    point.ok_or_else(|| Error::invalid("at must be pixels from the top left corner, as in 150,40"))
}
