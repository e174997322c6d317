"""The one page open to a visitor without the token. It can load nothing, so styles are inline."""

from string import Template

from gpl_dashboard.asset_folder import ASSETS

PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · GPL Dashboard</title>
<link rel="icon" href="data:,">
<style>
$style
main { display: grid; gap: 14px; max-width: 400px; margin-top: 18vh; }
main.card { padding: 28px; }
h1 { font-size: 22px; font-weight: 650; }
form { display: grid; gap: 8px; }
label { font-weight: 500; }
input, button { padding: 8px 12px; border: 1px solid var(--line); border-radius: 6px; }
input { background: var(--surface); color: inherit; font: inherit; }
button { margin-top: 6px; background: var(--accent); color: var(--surface); font: inherit; }
</style>
<main class="card">
  <h1>GPL Dashboard</h1>
  <form method="post">
    <label for="token">Access token</label>
    <input id="token" name="token" type="password" autocomplete="current-password"
           aria-describedby="hint" required autofocus>
    $refusal
    <button>Sign in</button>
  </form>
  <p id="hint" class="muted">Ask whoever runs this server. It prints the token when it starts,
  and keeps it in the file <code>token</code> in its data folder.</p>
</main>
</html>
""")
REFUSAL = '<p role="alert" class="note bad">That is not this server’s token.</p>'


def sign_in_page(*, refused: bool) -> str:
    style = (ASSETS / "style.css").read_text(encoding="utf-8")
    return PAGE.substitute(style=style, refusal=REFUSAL if refused else "")
