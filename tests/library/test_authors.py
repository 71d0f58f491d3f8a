from tirai.authors import promotes_gambling


def test_brands_are_found():
    names = [
        "@SLOT88gacor",
        "Situs Slot Resmi",
        "𝐌𝐀𝐖𝐀𝐑𝟕𝟕𝟕",
        "bandar_togel",
        "ᴛᴇʀᴀᴛᴀɪ4ᴅ",
        "hoki-138",
    ]
    assert promotes_gambling(names) == [True] * len(names)


def test_people_are_left_alone():
    names = [
        "@budi88",
        "Toto Sugiarto",
        "Ahm4d",
        "Murai Gacor",
        "𝐒𝐢𝐭𝐢 𝐀𝐦𝐢𝐧𝐚𝐡",
        "Anti Slot Online",
        "",
    ]
    assert promotes_gambling(names) == [False] * len(names)
