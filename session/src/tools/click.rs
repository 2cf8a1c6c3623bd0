//! `click`: clicks or hovers.

use crate::error::Result;
use crate::tool::{Outcome, Tool, arguments, choice};
use crate::visit::Visit;

#[derive(Clone, Copy)]
enum Mode {
    Double,
    Right,
    Hover,
}

choice!(Mode {
    "double" => Double,
    "right" => Right,
    "hover" => Hover,
});

arguments! {
    struct Click {
        r#ref: String,
        mode: Option<Mode>,
        find: Option<String>,
    }
}

impl Tool for Click {
    const NAME: &str = "click";
    const ABOUT: &str = "Click or hover over an element";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let element = visit.element_in_view(&self.r#ref).await?;
        let tab = visit.tab().await?;
        match self.mode {
            None => tab.click(&element).await,
            Some(Mode::Double) => tab.double_click(&element).await,
            Some(Mode::Right) => tab.right_click(&element).await,
            Some(Mode::Hover) => tab.hover(&element).await,
        }?;
        Ok(Outcome::acted(&self.find))
    }
}
