//! Lets the addon leave Node's symbols unresolved until it is loaded.

fn main() {
    napi_build::setup();
}
