//! Words that ask for a kind of thing, which the page need not spell out: "button", "phone".

use crate::tree::Role;

/// A value that is known by its shape, or a control that is known by its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Phone,
    Email,
    Price,
    Date,
    Hours,
    Address,
    Postcode,
    Submit,
}

/// The kind that a folded word names, given the word before it.
pub(super) fn kind_named(previous: &str, word: &str) -> Option<Kind> {
    Some(match word.strip_suffix('s').filter(|_| word != "address").unwrap_or(word) {
        "phone" | "telephone" | "tel" | "fax" | "telefon" | "telefono" | "telefone"
        | "telefonnummer" | "телефон" => Kind::Phone,
        "number" if matches!(previous, "contact" | "mobile") => Kind::Phone,
        "email" | "correo" | "courriel" => Kind::Email,
        "mail" if previous == "e" => Kind::Email,
        "price" | "pricing" | "cost" | "fee" | "salary" | "prei" | "precio" | "prix" | "prezzo"
        | "preco" | "цена" => Kind::Price,
        "date" | "deadline" | "datum" | "fecha" | "дата" => Kind::Date,
        "hour" if word == "hours" => Kind::Hours,
        "time" if matches!(previous, "" | "opening" | "closing" | "start" | "end") => Kind::Hours,
        _ if matches!(previous, "email" | "mail" | "ip" | "web" | "mac") => return None,
        "address" | "addresse" | "location" | "adresse" | "direccion" | "indirizzo" | "адрес" => {
            Kind::Address
        }
        "zip" | "zipcode" | "postcode" | "postal" => Kind::Postcode,
        "submit" => Kind::Submit,
        _ => return None,
    })
}

/// Whether a word only finishes the name of a kind, as in "phone number".
pub(super) fn finishes_kind(previous: Option<Kind>, word: &str) -> bool {
    matches!(
        (previous, word),
        (Some(Kind::Phone), "number" | "numbers")
            | (Some(Kind::Email), "address" | "addresses")
            | (Some(Kind::Postcode), "code")
    )
}

/// The roles that a word in a query stands for.
pub(super) fn roles_named(word: &str) -> &'static [Role] {
    use Role::*;
    let singular = word.strip_suffix("es").filter(|stem| stem.ends_with(['x', 'h']));
    match singular.or(word.strip_suffix('s')).unwrap_or(word) {
        "button" => &[Button, Clickable],
        "link" => &[Link],
        "box" => &[Textbox, Searchbox, Combobox, Spinbutton, Checkbox],
        "bar" | "textbox" | "textarea" => &[Textbox, Searchbox, Combobox],
        "field" | "input" => {
            &[Textbox, Searchbox, Combobox, Spinbutton, Date, DateTime, Time, Color]
        }
        "search" | "searchbox" => &[Searchbox],
        "checkbox" => &[Checkbox, MenuItemCheckbox],
        "toggle" | "switch" => &[Switch, Checkbox],
        "radio" => &[Radio, MenuItemRadio],
        "dropdown" | "select" | "combobox" => &[Combobox, Listbox],
        "option" => &[Option],
        "slider" => &[Slider],
        "tab" => &[Tab],
        "menu" => &[Menu, MenuBar, MenuItem, Navigation],
        "heading" | "headline" => &[Heading],
        "image" | "picture" | "photo" => &[Image],
        "table" => &[Table, Grid, TreeGrid],
        "form" => &[Form],
        "dialog" | "modal" | "popup" => &[Dialog, AlertDialog],
        "alert" | "error" | "message" => &[Alert, Status],
        _ => &[],
    }
}
