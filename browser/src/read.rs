//! Carries the engine's plan for reading a page to the browser, and its replies back.

use axsnap::{PageReader, Request, Snapshot};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::json;
use tokio::time::timeout;

use crate::error::{Error, ErrorKind, Result};
use crate::tab::Tab;

impl Tab {
    /// The page as it is now, with all its frames. Only what changed since the last read is fetched.
    pub async fn snapshot(&self) -> Result<Snapshot> {
        self.snapshot_or_sketch(false).await
    }

    /// With `may_sketch`, a new and very large page may come as a sketch, which is good only for a
    /// first view. [`fill_in`](Self::fill_in) must then come before the next read.
    #[doc(hidden)]
    pub async fn snapshot_or_sketch(&self, may_sketch: bool) -> Result<Snapshot> {
        let mut reader = self.reader.lock().await;
        self.carry_read(&mut reader, may_sketch).await?;
        self.rest.lock().await.take();
        Ok(reader.finish()?)
    }

    /// After a sketch, has the browser write out the whole page. Every other call waits behind that.
    #[doc(hidden)]
    pub async fn ask_for_rest(&self) {
        let (mut reader, mut rest) = (self.reader.lock().await, self.rest.lock().await);
        if rest.is_none() && !self.has_navigated() {
            let send = |it: Request| {
                (it.id, self.link.connection.send(&self.session, it.method, it.params))
            };
            *rest = reader.ask_for_rest().map(send);
        }
    }

    /// If the last read gave a sketch and its document is still there, the whole page as it was then.
    #[doc(hidden)]
    pub async fn fill_in(&self) -> Option<Snapshot> {
        self.ask_for_rest().await;
        let (id, pending) = self.rest.lock().await.take().filter(|_| !self.has_navigated())?;
        let whole = self.reply(pending).await.ok().filter(|_| !self.has_navigated())?;
        let mut reader = self.reader.lock().await;
        reader.reply(id, &whole);
        reader.fill_in()
    }

    fn has_navigated(&self) -> bool {
        self.link.state.borrow().tab(&self.id).is_ok_and(|tab| tab.navigated.contains(&self.id))
    }

    /// The page as a capture file, which [`Snapshot::parse`] reads. It holds no secrets.
    pub async fn capture(&self) -> Result<Vec<u8>> {
        let mut reader = self.reader.lock().await;
        self.read_with(&mut reader).await?;
        Ok(reader.capture()?)
    }

    /// Takes a reader of the caller's own through one read of this tab.
    pub async fn read_with(&self, reader: &mut PageReader) -> Result<()> {
        self.carry_read(reader, false).await
    }

    async fn carry_read(&self, reader: &mut PageReader, may_sketch: bool) -> Result<()> {
        self.check().await?;
        let nodes = self.check_size().await?;
        if !self.has_navigated() {
            // Leaving a page turns it off, and the reader turns it on only for a new document.
            self.link.connection.send(&self.session, "Accessibility.enable", json!({}));
        }
        self.take(|tab| Some(std::mem::take(&mut tab.navigated)));
        reader.start();
        if may_sketch {
            reader.allow_sketch(nodes);
        }
        loop {
            let send = |request: Request| self.send_for_reader(request);
            let mut replies: FuturesUnordered<_> =
                reader.requests().into_iter().map(send).collect();
            if replies.is_empty() {
                // The tab may have moved on during the read.
                self.check().await?;
                if !reader.retry() {
                    return Ok(());
                }
                self.take(|tab| Some(std::mem::take(&mut tab.navigated)));
            }
            while let Some((id, reply)) = replies.next().await {
                match reply {
                    Ok(bytes) => reader.reply(id, &bytes),
                    Err(error) if error.kind() == ErrorKind::Protocol => {
                        reader.fail(id, &error.to_string())
                    }
                    Err(error) => return Err(error),
                }
            }
        }
    }

    /// Sends at once, so that a batch keeps its order.
    fn send_for_reader(&self, request: Request) -> impl Future<Output = (u32, Result<Vec<u8>>)> {
        let Request { id, target, method, params, .. } = request;
        let session = match &target {
            None => Some(self.session.clone()),
            Some(target) => {
                self.remote_frames().into_iter().find(|it| it.id == *target).map(|it| it.session)
            }
        };
        let pending = session.map(|session| self.link.connection.send(&session, method, params));
        let unreadable = || Err(Error::new(ErrorKind::Protocol, "the frame does not answer"));
        let limit = PageReader::frame_limit(self.link.options.timeout);
        async move {
            let reply = match pending {
                Some(pending) if target.is_none() => self.reply(pending).await,
                Some(pending) => {
                    timeout(limit, self.reply(pending)).await.unwrap_or_else(|_| unreadable())
                }
                None => unreadable(),
            };
            (id, reply)
        }
    }
}
