//! Questions about prose. The texts were written for these tests, and are model-labelled.

use axsnap::FindOptions;

use crate::support::{lines, page, paragraph};

/// The first match on a page of headings, which start with `#`, and paragraphs.
fn answer(blocks: &[&str], question: &str) -> String {
    let block = |n: usize| match blocks[n].strip_prefix("# ") {
        Some(title) => format!("heading \"{title}\" level=2"),
        None => paragraph(blocks[n]),
    };
    let view = page(&lines(blocks.len(), block)).find(question, &FindOptions::default()).unwrap();
    view.matches().first().unwrap_or_else(|| panic!("{question}: {view}")).text.clone()
}

#[test]
fn questions_are_answered_in_many_scripts() {
    for (question, right, wrong) in [
        (
            "Wie viele Kinder besuchen die Schule?",
            "Die Grundschule besuchten 300 Schulkinder.",
            "Wie viele es sind, weiß niemand.",
        ),
        (
            "Köprüyü kim yaptırdı?",
            "Köprünün yaptırılması valinin işiydi.",
            "Kim bilir nehir nereye akar.",
        ),
        (
            "Когда построили мосты?",
            "Мост был построен в 1902 году.",
            "Когда идёт дождь, река шумит.",
        ),
        ("متى افتتحت المكتبة؟", "افتتح الوالي مكتبة المدينة عام ١٩٠٢.", "متى نزل المطر فاض النهر."),
        ("पुल किसने बनवाया था?", "यह पुल राजा ने बनवाया।", "किसने कहा था कि नदी गहरी है।"),
        ("Ai bán gạo ở chợ?", "Bà Lan bán gạo ở chợ.", "Bạn gào ô cho."),
        ("ใครเป็นคนสร้างสะพานข้ามแม่น้ำ", "สะพานข้ามแม่น้ำสร้างโดยช่างชาวบ้าน", "ใครเป็นคนบอกว่าฝนจะตก"),
        ("这座大桥是什么时候建成的？", "大桥于1902年建成。", "什么时候下雨，谁也不知道。"),
    ] {
        assert_eq!(answer(&[wrong, right], question), right);
    }
}

#[test]
fn the_heading_above_says_what_a_sentence_is_about() {
    let blocks = ["# Mill", "It was built of brick.", "# Bridge", "It was built of stone."];
    assert_eq!(answer(&blocks, "what was the bridge built of"), blocks[3]);
}

#[test]
fn when_asks_for_a_date_and_how_many_for_a_number() {
    let blocks = [
        "The mill hired men from town.",
        "The mill hired men in 1902.",
        "The mill hired 40 men that day.",
    ];
    assert_eq!(answer(&blocks, "when did the mill hire men"), blocks[1]);
    assert_eq!(answer(&blocks, "how many men did the mill hire"), blocks[2]);
}

#[test]
fn sentences_end_in_every_script() {
    for (filler, sentence, query) in [
        ("उस दिन वहाँ कुछ भी खास नहीं हुआ था। ", "धूमकेतु उस साल की गर्मियों में आया था।", "धूमकेतु"),
        ("那一天那里什么特别的事情都没有发生。", "彗星在那一年的夏天出现了。", "彗星"),
        (
            "Ничего особенного в тот день не было. ",
            "Комету заметил А. Иванов тем же летом.",
            "Иванов",
        ),
    ] {
        let text = format!("{0}{sentence} {0}", filler.repeat(20));
        assert_eq!(answer(&[&text], query), sentence);
    }
}

#[test]
fn a_short_look_up_is_not_matched_by_a_word_that_only_looks_alike() {
    let page = page(&lines(2, |n| paragraph(["Content and contracts", "北京的东边"][n])));
    for query in ["container", "东京"] {
        assert!(page.find(query, &FindOptions::default()).unwrap().matches().is_empty(), "{query}");
    }
}
