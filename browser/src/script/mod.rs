//! The members of the scripts in `page/`, as typed methods. Nothing else calls a script by name.
//!
//! `page/src/act/index.ts` and `page/src/settle/index.ts` are the other side, and say what each
//! member does. A member's name there is the same in camel case.

mod types;

use axsnap::settle::{Look, Messages};
use serde_json::json;
pub use types::AfterFill;
pub(crate) use types::*;

use crate::error::Result;
use crate::world::{Handle, World};

/// An element of the page, with what messages call it.
pub(crate) type LiveElement<'a> = Handle<'a, ()>;
/// The script's view of one control's list, through one fill.
pub(crate) type Dropdown<'a> = Handle<'a, DropdownObject>;
/// The script's view of one calendar.
pub(crate) type Calendar<'a> = Handle<'a, CalendarObject>;

/// The script's view of a value and of the editor that opens in its place.
pub(crate) type InlineEdit<'a> = Handle<'a, InlineEditObject>;

pub(crate) enum InlineEditObject {}
pub(crate) enum DropdownObject {}
pub(crate) enum CalendarObject {}

type Found<'a> = Option<LiveElement<'a>>;

/// Declares a method for each member. In the expression, `$` stands for the member's name.
/// `call` gives a value, `find` an object or none, and `get` an object.
macro_rules! members {
    ($owner:ident, $expression:literal:
        $($how:ident $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        impl<'a> $owner<'a> {$(
            pub(crate) async fn $name(&self, $($argument: $type),*) -> Result<$answer> {
                let expression = $expression.replace('$', &camel_case(stringify!($name)));
                self.$how(&expression, &[$(json!($argument)),*]).await
            }
        )*}
    };
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

members! { World, "axsnapSettle.$(...rest)":
    call look(is_first: bool) -> Look;
    call look_at_rest() -> Look;
    call messages() -> Messages;
    call has_pending_work() -> bool;
    call tracks_all_work() -> bool;
    call drain_tasks() -> ();
}

members! { LiveElement, "axsnapSettle.$(axsnapActions.elementOf(this))":
    call watch() -> ();
}

/// These are not awaited, so they can be sent when a call is cancelled.
impl World<'_> {
    pub(crate) fn watch(&self) {
        self.tell("axsnapSettle.watch()");
    }

    pub(crate) fn end_typing(&self) {
        self.tell("axsnapActions.document.endTyping()");
    }

    pub(crate) fn end_drop(&self) {
        self.tell("axsnapActions.document.endDrop()");
    }
}

members! { World, "axsnapActions.document.$(...rest)":
    call describe_matches(css: &str) -> Option<Vec<(bool, String)>>;
    find nth_match(css: &str, at: usize) -> Found<'a>;
    call describe_cover(point: Point) -> String;
    call viewport_size() -> Point;
    call main_pane(is_across: bool) -> Pane;

    call black_out(texts: &[String]) -> ();
    call resume() -> ();
    call focused_value() -> String;
    call next_key(key: char, is_first: bool) -> NextKey;
    call has_strayed() -> bool;
    call hold_submit() -> ();
    call is_moment(value: &str) -> bool;
    call range_ends(value: &str) -> Vec<String>;
    call says_dates(text: &str, value: &str) -> bool;
    call iso_dates(value: &str) -> Vec<String>;

    call begin_drop() -> ();
    call wants_drop() -> bool;
    call took_drop() -> bool;
}

members! { LiveElement, "axsnapActions.element.$.call(this, axsnapActions.elementOf(this), ...rest)":
    call read_facts() -> Facts;
    find holder_of(words: &str) -> Found<'a>;
    call take_focus() -> bool;
    call focus_at_end() -> bool;

    call best_point(how: &Aiming<'_>) -> Option<Aim>;
    call hover_state(how: &Aiming<'_>, point: Point, is_dressed: bool) -> Hover;
    call bounds() -> [f64; 4];
    call is_arriving() -> bool;
    call row_text() -> Option<String>;
    call reveal() -> ();
    call is_drawn() -> bool;
    call click_by_script() -> bool;
    find editor_over() -> Found<'a>;
    find drag_handle() -> Found<'a>;
    call is_well_in_view() -> bool;
    call item_text() -> String;
    find item_beside(text: &str) -> Found<'a>;
    call is_placed(text: &str, is_after: bool) -> bool;
    get item_to_pass(text: &str, is_after: bool) -> LiveElement<'a>;
    call passing_offset(text: &str, is_after: bool) -> Point;
    call pane_of(is_across: bool) -> Pane;

    get field_for_value(value: &str) -> LiveElement<'a>;
    call routine(value: &str) -> Routine;
    call begin_fill() -> ();
    call leave(next: AfterFill) -> ();
    find submit_button() -> Found<'a>;
    call ignores_enter() -> bool;

    call begin_typing() -> bool;
    call joined_boxes() -> Vec<String>;
    call insert_lines(text: &str) -> bool;

    call is_proxy() -> bool;
    get editor_box() -> LiveElement<'a>;
    call select_part() -> bool;
    call is_rich() -> bool;
    call select_words(words: &str) -> bool;
    call has_selection() -> bool;
    call offer_paste(text: &str, with_markup: bool) -> bool;
    call copy_selection() -> Option<String>;
    call drawn_text() -> String;
    call borrow_focus() -> bool;
    call return_focus() -> ();
    get watch_edit() -> InlineEdit<'a>;

    call set_value(value: &str) -> Option<String>;
    call select_options(labels: &str) -> SelectOutcome;
    call selected_instead(labels: &str) -> Option<String>;
    find option_to_move(labels: &str) -> Found<'a>;
    call has_moved(labels: &str) -> bool;

    get watch_list(is_always_open: bool) -> Dropdown<'a>;
    call await_suggestions() -> ();
    find awaited_list() -> Option<Dropdown<'a>>;
    call keep_suggestions() -> ();
    get opener() -> LiveElement<'a>;
    find open_button() -> Found<'a>;
    call press_outside() -> ();

    call draws_text(text: &str) -> bool;
    find tag_remover(label: &str) -> Found<'a>;
    find clear_button() -> Found<'a>;
    call shown_instead(labels: &[String]) -> Option<String>;

    call spelled(value: &str) -> String;
    call dates_instead(value: &str) -> Option<String>;
    call has_passed_on() -> bool;
    find range_end() -> Found<'a>;
    get calendar_in() -> Calendar<'a>;
    call segment_plan(value: &str) -> Vec<(usize, String)>;
    find nth_segment(at: usize) -> Found<'a>;
    call segments_instead(value: &str) -> Option<String>;

    call reading() -> Reading;
    call reading_after(earlier: Option<f64>, milliseconds: u32) -> Reading;
    find nth_thumb(at: usize, count: usize) -> Found<'a>;
    get knob() -> LiveElement<'a>;
    call track() -> Option<Point>;
    call prime_range(value: f64) -> Option<String>;
    call release_range() -> ();

    find file_input() -> Found<'a>;
    call is_button() -> bool;
    call note_files(paths: &[String]) -> ();
    call clear_files() -> Vec<String>;
    call listed_file(names: &[String]) -> Option<String>;
}

members! { Dropdown, "this.$(...rest)":
    call start() -> Start;
    call offer(label: &str) -> Offer;
    call seek(label: &str) -> Offer;
    find filter() -> Found<'a>;
    get calendar() -> Calendar<'a>;
    call has_closed_instead() -> bool;
    call focus_for_key() -> bool;
    find found_option() -> Found<'a>;
    call choose(label: &str) -> bool;
    call note_tick(label: &str) -> ();
    call ticked_labels() -> Vec<String>;
    call also_ticked(labels: &[&str]) -> Vec<String>;
    call pending_buttons(is_shown: bool) -> Vec<String>;
    find open_branch() -> Found<'a>;
    find colour_field() -> Found<'a>;
    call may_take_text(label: &str) -> bool;
    call note_typed() -> ();
    call has_tag(label: &str) -> bool;
    call other_tags(labels: &[&str]) -> Vec<String>;
    call leave_open() -> ();
    call is_closed() -> bool;
    call blur() -> ();
    call focus_for_escape() -> ();
    call has_new_display() -> bool;
    call verdicts(labels: &[&str]) -> Vec<Verdict>;
}

members! { Calendar, "this.$(...rest)":
    call is_readable() -> bool;
    find time_field() -> Found<'a>;
    find day(date: &str) -> Found<'a>;
    call plan_turn(date: &str) -> Option<usize>;
    find arrow() -> Found<'a>;
    call has_turned() -> bool;
    call end_turn() -> ();
}

members! { InlineEdit, "this.$(...rest)":
    find editor() -> Found<'a>;
    call new_buttons() -> Vec<String>;
    call is_closed() -> bool;
    call texts() -> Vec<String>;
}
