//! `axsnap proxy` between a client and a server that the test plays, line by line.
#![cfg(unix)]

mod detail;
mod endings;
mod passing;
mod rig;
mod shrinking;
