"""Secrets that open nothing. They are put together here, so that no file holds one for a scanner to find."""

import random
import string


def noise(length, alphabet=string.ascii_letters + string.digits, seed=1):
    return "".join(random.Random(seed).choices(alphabet, k=length))


TOKEN_BODY = noise(36)
TOKEN = "ghp" + "_" + TOKEN_BODY
PASSWORD = "Zq7" + noise(9, seed=2)
KEY_LINE = noise(64, seed=3)
PRIVATE_KEY = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", KEY_LINE, noise(64, seed=4), "-----END PRIVATE KEY-----"])
