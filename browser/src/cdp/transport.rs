//! Carries messages over a launched browser's pipes or over a WebSocket.

use std::io;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use url::Url;

const READ_BUFFER: usize = 256 << 10;
const LONGEST_VERSION_REPLY: u64 = 64 << 10;

pub(crate) enum Transport {
    Pipe(ChildStdin, ChildStdout),
    Socket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
}

impl Transport {
    /// Connects to a browser's WebSocket, asking for its address first if given the HTTP one.
    pub(crate) async fn connect(address: &str) -> io::Result<Self> {
        let mut url = Url::parse(address).map_err(io::Error::other)?;
        match url.scheme() {
            "ws" => {}
            "http" => url = socket_address(&url).await?,
            _ => return Err(io::Error::other("the address must start with http:// or ws://")),
        }
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let connecting = connect_async_with_config(url.as_str(), Some(config), true);
        Ok(Self::Socket(Box::new(connecting.await.map_err(io::Error::other)?.0)))
    }

    /// Writes and reads messages until the browser hangs up.
    pub(crate) async fn run(
        self,
        mut outgoing: UnboundedReceiver<String>,
        mut receive: impl FnMut(Vec<u8>),
    ) {
        match self {
            Self::Pipe(mut input, output) => {
                let write = async {
                    while let Some(message) = outgoing.recv().await
                        && input.write_all((message + "\0").as_bytes()).await.is_ok()
                    {
                    }
                };
                let read = async {
                    let mut output = BufReader::with_capacity(READ_BUFFER, output);
                    let mut message = Vec::new();
                    while output.read_until(0, &mut message).await.is_ok()
                        && message.pop() == Some(0)
                    {
                        receive(std::mem::take(&mut message));
                    }
                };
                tokio::select! { () = write => {}, () = read => {} }
            }
            Self::Socket(socket) => {
                let (mut sink, mut stream) = (*socket).split();
                let write = async {
                    while let Some(message) = outgoing.recv().await
                        && sink.send(Message::text(message)).await.is_ok()
                    {}
                };
                let read = async {
                    while let Some(Ok(message)) = stream.next().await {
                        if message.is_text() {
                            receive(message.into_data().into());
                        }
                    }
                };
                tokio::select! { () = write => {}, () = read => {} }
            }
        }
    }
}

/// Asks `/json/version`. One fixed request to Chromium's own server needs no HTTP client.
async fn socket_address(base: &Url) -> io::Result<Url> {
    let host = format!("{}:{}", base.host_str().unwrap_or_default(), base.port().unwrap_or(80));
    let path = base.path().trim_end_matches('/');
    let mut stream = TcpStream::connect(&host).await?;
    let request =
        format!("GET {path}/json/version HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await?;

    // Chromium keeps the connection open, so the reply ends where its JSON does.
    let mut stream = stream.take(LONGEST_VERSION_REPLY);
    let mut reply = Vec::new();
    while stream.read_buf(&mut reply).await? > 0 {
        let body = reply.iter().position(|&byte| byte == b'{').map_or(&[][..], |at| &reply[at..]);
        if let Some(Ok(version)) =
            serde_json::Deserializer::from_slice(body).into_iter::<Value>().next()
        {
            let address = version["webSocketDebuggerUrl"].as_str().unwrap_or_default();
            return Url::parse(address).map_err(io::Error::other);
        }
        if reply.len() >= 12 && !reply[8..].starts_with(b" 200") {
            break;
        }
    }
    Err(io::Error::other("it does not answer as a browser's debugging port does"))
}
