//! The consent overlay in front of each task of the `hard` suite.

use serde_json::json;

use crate::http::{Request, Response};
use crate::tasks::app::{Answer, App, random_code, route};
use crate::tasks::layout::{page, script};

const OVERLAY: &str = "<dialog id=consent aria-label='Your privacy'><h2>Your privacy</h2>\
    <p>We and our 214 partners store cookies to measure visits and to tailor offers.</p>\
    <button>Accept all</button> <button>Reject all</button></dialog>";

/// An application that serves only its first page, covered, until the overlay is answered.
pub fn behind_overlay(
    title: &'static str,
    first_page: String,
    mut respond: impl FnMut(&Request, &Answer) -> Option<Response> + Send + 'static,
) -> App {
    let mut answered = false;
    App::new(random_code(), move |request, answer| match route(request) {
        ("POST", "/api/consent") => {
            answered = true;
            Some(Response::json(&json!({})))
        }
        ("GET", "/") if answered => Some(page(title, &first_page)),
        ("GET", "/") => Some(page(title, &format!("{first_page}{OVERLAY}{}", script("consent")))),
        _ if answered => respond(request, answer),
        _ => Some(Response::redirect("/")),
    })
}
