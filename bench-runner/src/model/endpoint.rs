//! Requests to a model's endpoint, repeated when the API says that waiting helps.

use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde_json::Value;
use ureq::http::Response;
use url::{Host, Url};

const ATTEMPTS: u32 = 6;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const TIME_OUT: Duration = Duration::from_secs(600);

/// These come with status 400 or 429, although neither a pause nor another conversation will help.
const OUT_OF_MONEY: [&str; 4] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "credit balance is too low",
];

pub type Answer<T> = Result<T, (Failure, Error)>;

#[derive(PartialEq)]
pub enum Failure {
    /// This conversation was refused, as when it outgrew the model's context. Others may do.
    Conversation,
    /// The last try was answered with status 500. llama.cpp sends that for a conversation that it
    /// cannot take, such as one with a picture, so it may be either of the others.
    Server,
    /// No request will do: the key, the model's name or the service is at fault.
    Endpoint,
}

pub struct Endpoint {
    client: ureq::Agent,
    url: String,
    headers: Vec<(&'static str, String)>,
}

impl Endpoint {
    pub fn new(base: &Url, path: &str, headers: Vec<(&'static str, String)>) -> Result<Self> {
        let is_web = matches!(base.scheme(), "http" | "https");
        ensure!(is_web, "--endpoint must be an http or https URL");
        let mut url = base.clone();
        url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
        // It fails only when it is installed already.
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum exchange, but builds minutes faster"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would take the key to a host that the user did not name.
            .max_redirects(0)
            .timeout_global(Some(TIME_OUT));
        if is_loopback(base) {
            config = config.proxy(None);
        }
        Ok(Self { client: config.build().into(), url: url.into(), headers })
    }

    pub fn post(&self, request: &Value) -> Answer<Value> {
        let (body, url) = (request.to_string(), &self.url);
        let mut tries = 0;
        loop {
            tries += 1;
            let (problem, failure, asked_pause) = match self.attempt(&body) {
                Ok((200, text, _)) => {
                    let json = serde_json::from_str(&text);
                    let json = json.with_context(|| format!("{url} did not answer in JSON"));
                    return json.map_err(|error| (Failure::Endpoint, error));
                }
                Ok((status, text, pause)) => {
                    // Every API explains in `error.message`; a gateway may send anything.
                    let json: Value = serde_json::from_str(&text).unwrap_or_default();
                    let message = json["error"]["message"].as_str().unwrap_or(&text);
                    let problem = anyhow!("{url} answered {status}: {message:.300}");
                    let has_money = !OUT_OF_MONEY.iter().any(|code| text.contains(code));
                    match status {
                        400 | 413 if has_money => return Err((Failure::Conversation, problem)),
                        500 if has_money => (problem, Failure::Server, pause),
                        408 | 409 | 429 | 501.. if has_money => (problem, Failure::Endpoint, pause),
                        _ => return Err((Failure::Endpoint, problem)),
                    }
                }
                Err(error) => {
                    (anyhow!("{url} cannot be reached: {error}"), Failure::Endpoint, None)
                }
            };
            let backoff =
                FIRST_PAUSE.mul_f64(f64::from(1 << (tries - 1)) * (1.0 + fastrand::f64() / 4.0));
            let pause = asked_pause.unwrap_or(backoff);
            if tries == ATTEMPTS || pause > LONGEST_PAUSE {
                return Err((failure, problem.context(format!("gave up at try {tries}"))));
            }
            eprintln!("{problem}; trying again in {pause:.1?}");
            std::thread::sleep(pause);
        }
    }

    /// The status, the body, and the pause that is asked for.
    fn attempt(&self, body: &str) -> Result<(u16, String, Option<Duration>), ureq::Error> {
        let mut request = self.client.post(&self.url).content_type("application/json");
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let mut response = request.send(body)?;
        let text = response.body_mut().read_to_string()?;
        Ok((response.status().as_u16(), text, retry_after(&response)))
    }
}

fn retry_after<B>(response: &Response<B>) -> Option<Duration> {
    let number = |name: &str| response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok();
    let seconds =
        number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after"))?;
    Duration::try_from_secs_f64(seconds).ok()
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
