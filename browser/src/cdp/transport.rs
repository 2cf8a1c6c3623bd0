//! Carries messages over a launched browser's pipes or over a WebSocket.

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

const READ_BUFFER: usize = 256 << 10;

pub(crate) enum Transport {
    #[cfg_attr(windows, allow(dead_code, reason = "there a launched browser has a port"))]
    Pipe(ChildStdin, ChildStdout),
    Socket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
}

impl Transport {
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
