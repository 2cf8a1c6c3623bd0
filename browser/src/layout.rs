//! What is wrong with a page's layout, or with one element. `page/src/inspect` is the other side.

use axsnap::Element;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Result;
use crate::script::LiveElement;
use crate::tab::Tab;
use crate::world::World;

const SCRIPT: &str = concat!("globalThis.axsnapInspect ??= ", include_str!("generated/inspect.js"));
const MOST_HIDDEN: usize = 3;

/// An element as its developer knows it. Both texts are the page's own.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Named {
    /// Such as `div#offer.banner`.
    pub selector: String,
    /// The start of its text.
    pub text: String,
}

/// Something that keeps a person from seeing or clicking an element.
#[derive(Debug, Deserialize)]
pub struct Finding {
    /// In our own words.
    pub what: String,
    /// The element that causes it.
    pub by: Named,
}

/// One element's layout.
#[derive(Debug, Deserialize)]
pub struct Description {
    /// The element.
    pub element: Named,
    /// x, y, width and height in its frame's viewport.
    pub bounds: [f64; 4],
    /// The computed styles that matter, without those that have their usual value.
    pub styles: Vec<(String, String)>,
    /// What is wrong with it.
    pub findings: Vec<Finding>,
}

/// The widths of a page that scrolls sideways, in CSS pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Overflow {
    /// That of the content.
    pub page: u32,
    /// That of the viewport.
    pub viewport: u32,
}

/// What is wrong with the main frame's document.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Faults {
    pub overflow: Option<Overflow>,
    /// The elements that cause it, each with its width and how far it sticks out.
    pub wide: Vec<(Named, u32, u32)>,
    /// Each picture with its address.
    pub broken: Vec<(Named, String)>,
    pub lacks_viewport: bool,
}

#[doc(hidden)]
impl Tab {
    pub async fn describe(&self, element: &Element) -> Result<Description> {
        let live = LiveElement::locate(self, element).await?;
        live.world.install(SCRIPT);
        live.call("axsnapInspect.describe(this)", &[]).await
    }

    /// Describes the elements with this text or label, which may be in no snapshot.
    pub async fn describe_hidden(&self, name: &str) -> Result<Vec<Description>> {
        self.inspect("findHidden", &[json!(name), json!(MOST_HIDDEN)]).await
    }

    pub async fn overflow(&self) -> Result<Option<Overflow>> {
        self.inspect("overflow", &[]).await
    }

    pub async fn faults(&self) -> Result<Faults> {
        self.inspect("faults", &[]).await
    }

    async fn inspect<T: DeserializeOwned>(&self, member: &str, arguments: &[Value]) -> Result<T> {
        let world = World::main(self).await?;
        world.install(SCRIPT);
        world.call(&format!("axsnapInspect.{member}(...rest)"), arguments).await
    }
}
