from console.mirror.tree import Occupied


def test_the_first_valid_free_path_is_claimed_once():
    occupied = Occupied([("one", "/a"), ("two", "/b/c.md")])
    wanted = ["/a", "/a/x.md", "/b", "/bad//x.md", "/free.md"]
    assert occupied.claim("three", wanted) == "/free.md"
    assert occupied.claim("four", wanted) is None


def test_a_memory_is_not_in_its_own_way():
    assert Occupied([("one", "/a")]).claim("one", ["/a/x.md"]) == "/a/x.md"
