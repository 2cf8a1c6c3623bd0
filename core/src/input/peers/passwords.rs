//! Playwright prints a password like any other value, so only the field's words give it away.

use std::collections::HashSet;

use crate::tree::{Flags, Role, Tree};

/// Found anywhere in a label, as some languages join words or have no spaces.
#[rustfmt::skip]
const STEMS: &[&str] = &[
    "password", "passphrase", "passcode", "passwort", "kennwort", "mot de passe", "contraseña",
    "wachtwoord", "lösenord", "adgangskode", "passord", "salasana", "hasło", "пароль", "şifre",
    "密码", "密碼", "パスワード", "비밀번호", "security code", "api key", "secret key", "client secret",
];

/// Too short to look for inside other words.
const WORDS: &[&str] = &["pin", "pwd", "cvv", "cvc", "senha", "heslo"];

/// What the field after a password is called.
const ECHOES: &[&str] = &["repeat", "confirm", "retype", "again"];

/// Flags the fields that are labelled as secret, and whatever repeats their values.
pub(super) fn mark(tree: &mut Tree) {
    let mut secrets = HashSet::new();
    let mut follows_secret = false;
    for id in 0..tree.nodes.len() {
        if tree.role(id) != Role::Textbox {
            continue;
        }
        let label = format!("{} {}", tree.name(id), tree.nodes[id].placeholder()).to_lowercase();
        let has_word = |words: &[&str]| {
            label.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
        };
        follows_secret = STEMS.iter().any(|stem| label.contains(stem))
            || has_word(WORDS)
            || (follows_secret && has_word(ECHOES) && !label.contains("mail"));
        if follows_secret && !tree.value(id).is_empty() {
            secrets.insert(tree.value(id).to_owned());
        }
    }
    if secrets.is_empty() {
        return;
    }
    for id in 0..tree.nodes.len() {
        if tree.role(id) == Role::Textbox && secrets.contains(tree.value(id)) {
            tree.nodes[id].flags |= Flags::SECRET;
        } else if tree.role(id) == Role::Button && secrets.contains(tree.name(id)) {
            // Named by `aria-labelledby`; the distiller masks the secrets that such names quote.
            tree.nodes[id].flags |= Flags::LABELLED;
        }
    }
}
