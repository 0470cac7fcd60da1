"""The browser lab: a page that shows, and a server that does all the stepping.

`server` takes WebSockets and finds each a `session` through the `registry`. A session's thread
applies `commands` to its `lab`, lets the `player` run it, and sends the page `frames`.
"""
