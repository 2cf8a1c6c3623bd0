use crate::support::{Folder, fails_with};

#[test]
fn bad_input_is_named_and_nothing_is_lost() {
    let later = r#"{"format":"axsnap-four-way","version":9}"#;
    let packed = ("a.mhtml.gz", "not packed");
    let folder = Folder::with(&[("new.json", later), ("results.json", "{}"), packed]);
    for (words, complaint) in [
        ("four-way --only nowhere", "there is no page \"nowhere\": choose from minimal"),
        ("four-way --arms nobody", "there is no arm \"nobody\": choose from file"),
        ("four-way --pages .", "cannot unpack"),
        ("four-way --url about:blank", "not an http or https address"),
        ("report new.json", "has version 9"),
        ("report .", "was not written by `bench-runner four-way`"),
        ("cost", "`bench-runner four-way` writes it"),
        ("cost --price=-1", "a price is zero or more"),
        ("engine .", "holds no captures"),
        ("play verify lynx", "choose from bullboard"),
        ("tasks --out . --suite easy", "no suite or task \"easy\""),
        ("tasks --out . --drivers lynx", "no driver \"lynx\""),
        ("tasks --out . --model some", "--endpoint"),
        ("tasks --out . --model some --api openai --endpoint file:///v1", "http or https"),
        ("tasks --out . --resume", "not written by `bench-runner tasks`"),
    ] {
        fails_with(&mut folder.runner(words), complaint);
    }
    assert_eq!(folder.read("results.json"), "{}");
    fails_with(&mut Folder::with(&[]).runner("engine ."), "holds no .json files");
}
