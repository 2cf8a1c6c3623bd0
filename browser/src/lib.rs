//! Drives Chromium over the DevTools protocol.
