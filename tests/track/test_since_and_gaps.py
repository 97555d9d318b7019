from repositories import ENTRY, body, places, skill_text


def test_since_leaves_out_what_the_merge_base_had_in_a_skill_that_was_not_touched(repo):
    repo.commit(body("[a](gone.md)")).write({"skills/beta/SKILL.md": skill_text("beta", body="[b](lost.md)")})
    audit = repo.audit("--since", "HEAD")
    assert (audit["skills"], places(audit)) == (["skills/beta"], ["L-09 skills/beta/SKILL.md:5"])


def test_an_incomplete_rule_says_why_the_file_could_not_be_read(repo):
    [rule] = repo.write({ENTRY: "No frontmatter.\n"}).audit("--select", "C-04")["rules"]
    assert (rule["state"], rule["reason"]) == ("incomplete", f"{ENTRY}: its frontmatter cannot be read")
