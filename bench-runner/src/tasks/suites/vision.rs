//! Answers that exist only as pixels. Scripts read text, so they fail these.

use anyhow::{Context, Result};

use super::{Needs, Task};
use crate::http::Response;
use crate::tasks::app::{App, route};
use crate::tasks::layout::page;

type Colour = [u8; 3];

const WHITE: Colour = [255, 255, 255];
const COLOURS: [(&str, Colour); 6] = [
    ("red", [220, 20, 20]),
    ("green", [20, 160, 40]),
    ("blue", [20, 60, 230]),
    ("yellow", [250, 220, 0]),
    ("purple", [140, 30, 180]),
    ("black", [0, 0, 0]),
];

/// Three by five pixels a digit, row by row.
const DIGITS: [u16; 10] = [
    0b111_101_101_101_111,
    0b010_110_010_010_111,
    0b111_001_111_100_111,
    0b111_001_111_001_111,
    0b101_101_111_001_001,
    0b111_100_111_001_111,
    0b111_100_111_101_111,
    0b111_001_001_001_001,
    0b111_101_111_101_111,
    0b111_101_111_001_111,
];

pub const PIXEL_CODE: Task = Task {
    suite: "vision",
    name: "pixel-code",
    goal: "What is the six-digit door code on the ticket?",
    needs: Needs::Pixels,
    uses_react: false,
    app: || {
        let digits: Vec<usize> = (0..6).map(|_| fastrand::usize(..10)).collect();
        let answer = digits.iter().map(usize::to_string).collect();
        let ink =
            |place: usize, bit: usize| (DIGITS[digits[place]] >> bit & 1 == 1).then_some([0; 3]);
        picture_app("Ticket", "Door code", answer, draw(ink))
    },
    script: |agent| {
        agent
            .glance_at("Door code", r"Door code\W+(\d{6})\b")?
            .context("the code is not in the text")
    },
};

pub const COLOUR_MARK: Task = Task {
    suite: "vision",
    name: "colour-mark",
    goal: "Name the colours of the six bars of the batch mark, from left to right. Each is red, \
           green, blue, yellow, purple or black.",
    needs: Needs::Pixels,
    uses_react: false,
    app: || {
        let bars: Vec<_> = (0..6).map(|_| COLOURS[fastrand::usize(..COLOURS.len())]).collect();
        let answer = bars.iter().map(|bar| bar.0).collect::<Vec<_>>().join(", ");
        picture_app("Label", "Batch mark", answer, draw(|place, _| Some(bars[place].1)))
    },
    script: |agent| {
        let names = COLOURS.map(|colour| colour.0).join("|");
        let pattern = format!(r"((?:(?:{names})\W*){{6}})");
        agent.glance_at("Batch mark", &pattern)?.context("the colours are not in the text")
    },
};

fn picture_app(title: &'static str, label: &str, answer: String, png: Result<Vec<u8>>) -> App {
    let body = format!("<img src=/picture.png alt='{label}'>");
    App::new(answer, move |request, answer| match route(request) {
        ("GET", "/") => Some(page(title, &body)),
        ("GET", "/picture.png") => {
            answer.release();
            Some(Response::new("image/png", png.as_ref().ok()?.clone()))
        }
        _ => None,
    })
}

/// A PNG of six glyphs. `ink` is asked for each bit of each, numbered as in [`DIGITS`].
fn draw(ink: impl Fn(usize, usize) -> Option<Colour>) -> Result<Vec<u8>> {
    const SCALE: usize = 16;
    const WIDTH: usize = 6 * 4 * SCALE;
    const HEIGHT: usize = 5 * SCALE;
    let pixel = |index: usize| {
        let (x, y) = (index % WIDTH / SCALE, index / WIDTH / SCALE);
        let in_glyph = x % 4 < 3;
        in_glyph.then(|| ink(x / 4, 14 - (y * 3 + x % 4))).flatten().unwrap_or(WHITE)
    };
    let pixels: Vec<u8> = (0..WIDTH * HEIGHT).flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
