//go:build browser

package explain

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/internal/generate"
)

// tab is a page in headless Chromium, driven by real mouse and key events.
type tab struct {
	*testing.T
	ctx context.Context
}

// open shows a report's page, after some steps that set the browser up.
func open(t *testing.T, r Report, setup ...chromedp.Action[chromedp.Void]) tab {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "plan.html")
	if err := os.WriteFile(path, []byte(output(t, r.HTML)), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WindowSize(1400, 1000), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := tab{t, ctx}
	b.do(setup...)
	b.do(chromedp.Navigate("file://"+path), chromedp.Evaluate[chromedp.Void](`addEventListener("error", (e) => window.failure = e.message)`))
	if _, err := chromedp.Run(ctx, chromedp.Poll[bool](`view.hasAttribute("transform")`)); err != nil {
		t.Fatalf("the page's script did not reach its end: %v", err)
	}
	t.Cleanup(func() {
		b.want(`window.failure ?? ""`, "")
		b.want(`performance.getEntriesByType("resource").length`, "0")
	})
	return b
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b tab, script string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		b.Fatalf("%s: %v", script, err)
	}
	return value
}

func (b tab) want(script, want string) {
	b.Helper()
	if got := evaluate[string](b, "String("+script+")"); got != want {
		b.Errorf("%s is %q, want %q", script, got, want)
	}
}

func (b tab) wantPanel(parts ...string) {
	b.Helper()
	text := evaluate[string](b, `panel.textContent`)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Errorf("the panel lacks %q: %s", part, text)
		}
	}
}

// place is where something shows in the window: its centre and its width.
type place struct{ X, Y, Width float64 }

func (b tab) find(element string) place {
	p := evaluate[[]float64](b, `(({x, y, width, height}) => [x + width / 2, y + height / 2, width])(`+element+`.getBoundingClientRect())`)
	return place{p[0], p[1], p[2]}
}

func (b tab) node(id string) place {
	return b.find(fmt.Sprintf(`plan.nodes.find((n) => n.id === %q).element.firstChild`, id))
}

func (b tab) click(p place) { b.do(chromedp.MouseClickXY(p.X, p.Y)) }

// search replaces the query.
func (b tab) search(keys string) {
	b.click(b.find("search"))
	b.do(chromedp.Evaluate[chromedp.Void](`search.select()`), chromedp.KeyEvent(keys))
}

func (b tab) wantNear(what string, got, want float64) {
	b.Helper()
	if math.Abs(got-want) > 2 {
		b.Errorf("%s is %g, want %g", what, got, want)
	}
}

const heading = `panel.querySelector("h2")?.textContent`

func TestBrowserClick(t *testing.T) {
	b := open(t, reportOf(t, read(t, spending)))
	b.wantPanel("Costliest channels", "Advice for test.yaml", "forwards: [customer, shop]")
	b.click(b.node("with_customer"))
	b.want(heading, "with_customer")
	b.wantPanel("What else was possible", "left_ship: broadcast", "Where the estimates come from")
	b.want(`document.querySelectorAll(".edge.chosen").length > 0 && document.querySelectorAll(".lane.chosen").length`, "1")

	b.click(b.find(`panel.querySelector("[role=link]")`))
	b.want(heading, "orders")
	b.click(b.find(`panel.querySelector("button")`))
	b.wantPanel("Costliest channels")
	b.click(b.find(`document.querySelector(".lane")`))
	b.want(heading, "orders")
}

func TestBrowserPanAndZoom(t *testing.T) {
	b := open(t, reportOf(t, read(t, programs+"opaque/example_pagerank_converging.yaml")))
	b.want(`document.querySelector(".title.loop").textContent`, "loop scores, at most 50 rounds")
	b.press("0")
	start := b.node("credit")
	b.do(
		chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, start.X, start.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, start.X+120, start.Y+50, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, start.X+120, start.Y+50, chromedp.ButtonLeft),
	)
	moved := b.node("credit")
	b.wantNear("the pan in x", moved.X-start.X, 120)
	b.wantNear("the pan in y", moved.Y-start.Y, 50)
	b.want(heading, "undefined") // a drag is no click

	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, moved.X, moved.Y, func(p *input.DispatchMouseEventParams) {
		p.DeltaX, p.DeltaY = 1, -300 // chromedp would not send a zero
	}))
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](`camera.scale > 1.5 * fitScale()`)); err != nil {
		t.Fatalf("the wheel did not zoom in: %v", err)
	}
	zoomed := b.node("credit")
	b.wantNear("x under the pointer", zoomed.X, moved.X)
	b.wantNear("y under the pointer", zoomed.Y, moved.Y)
	b.click(b.find(`byId("zoom-out")`))
	b.wantNear("the width after zooming out", b.node("credit").Width, zoomed.Width/1.4)
	b.click(b.find(`byId("fit")`))
	b.wantNear("x after Fit", b.node("credit").X, start.X)
	b.wantNear("the width after Fit", b.node("credit").Width, start.Width)
}

func TestBrowserSearchInLargePlan(t *testing.T) {
	r := reportOf(t, generate.Shapes[len(generate.Shapes)-1].YAML(1000, 1))
	b := open(t, r)
	b.want(`document.querySelectorAll(".node").length`, fmt.Sprint(len(r.Plan.Nodes)))
	id := r.Plan.Nodes[len(r.Plan.Nodes)/2].ID
	b.search(strings.ToUpper(id))
	b.want(heading, id)
	found, window := b.node(id), b.find("graph")
	b.wantNear("x of the match", found.X, window.X)
	b.wantNear("y of the match", found.Y, window.Y)
	if found.Width < 60 {
		t.Errorf("the match is only %g pixels wide", found.Width)
	}

	b.search("source\r")
	b.want(`byId("found").value`, "2 of "+evaluate[string](b, `String(document.querySelectorAll(".match").length)`))
	b.search("zzz")
	b.want(`byId("found").value + document.querySelectorAll(".match").length`, "no match0")
}

func TestBrowserKeepsNamesAsText(t *testing.T) {
	r := reportOf(t, read(t, programs+"explain/hostile.yaml"))
	b := open(t, r)
	b.want(`document.title`, display.Safe(r.Plan.Name))
	for _, n := range r.Plan.Nodes {
		b.click(b.node(display.Safe(n.ID)))
		b.want(heading, display.Safe(n.ID))
		b.want(`document.querySelectorAll("img, a, b, svg svg, #panel svg").length + ", " + document.scripts.length`, "0, 2")
	}
	b.search("<svg onload")
	b.wantPanel("</script><svg onload=window.hacked=1>")
	b.want(`window.hacked`, "undefined")
}

func (b tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

func (b tab) touch(kind input.DispatchTouchEventType, fingers ...place) {
	b.Helper()
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for _, finger := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: finger.X, Y: finger.Y})
	}
	if _, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, event); err != nil {
		b.Fatal(err)
	}
}

func (b tab) await(condition string) {
	b.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition)); err != nil {
		b.Fatalf("%s: %v", condition, err)
	}
}

func TestBrowserOnAPhone(t *testing.T) {
	b := open(t, reportOf(t, read(t, spending)), chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.want(`document.documentElement.scrollWidth`, "390")
	b.want(`panel.clientWidth + " " + graph.clientWidth`, "390 390")
	b.want(`Math.min(...[...panel.querySelectorAll("dd")].map((text) => text.clientWidth)) > 200`, "true")
	b.want(`document.querySelector(".lane > div").clientWidth > 80`, "true")

	focus := evaluate[string](b, `plan.nodes[plan.focus].id`)
	before := b.node(focus)
	b.touch(input.DispatchTouchEventTypeTouchStart, before)
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.want(heading, focus)

	apart := func(pixels float64) []place {
		return []place{{X: before.X - pixels/2, Y: before.Y}, {X: before.X + pixels/2, Y: before.Y}}
	}
	b.touch(input.DispatchTouchEventTypeTouchStart, apart(100)...)
	b.touch(input.DispatchTouchEventTypeTouchMove, apart(200)...)
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.await(`pointers.size === 0`)
	after := b.node(focus)
	b.wantNear("the width after a pinch", after.Width, 2*before.Width)
	b.wantNear("x between the fingers", after.X, before.X)
	b.want(heading, focus) // a pinch is no click
}

func TestBrowserByKeyboard(t *testing.T) {
	const focused = `plan.nodes[document.activeElement.dataset.node]?.id ?? document.activeElement.id`
	b := open(t, reportOf(t, read(t, spending)))
	b.press("/")
	b.do(chromedp.Evaluate[chromedp.Void](`search.value = ""`)) // unlike a keyboard, chromedp types a key whose event was cancelled
	b.press("with_shop" + kb.Escape)
	b.want(focused, "with_shop")
	b.want(`search.value`, "with_shop")

	before := b.node("with_shop")
	b.press(kb.ArrowLeft + kb.ArrowDown)
	b.wantNear("the pan in x", b.node("with_shop").X-before.X, 80)
	b.wantNear("the pan in y", b.node("with_shop").Y-before.Y, -80)

	b.press(kb.Tab)
	next := evaluate[string](b, focused)
	b.press(kb.Enter)
	b.want(heading, next)
	b.press(kb.Tab + kb.Tab + kb.Enter) // past the button, to the link to its input
	b.want(heading, "with_shop")
	b.want(focused, "panel")
	b.press(kb.Escape)
	b.want(heading, "undefined")
	b.want(focused, "with_shop")
}

func TestBrowserKeepsTheChoiceInTheURL(t *testing.T) {
	b := open(t, reportOf(t, read(t, spending)))
	b.click(b.node("enrich"))
	b.want(`location.hash`, "#enrich")
	b.wantPanel("forwards: [customer, shop]", "gives wrong results")
	b.do(chromedp.Reload())
	b.want(heading, "enrich")
	b.do(chromedp.Evaluate[chromedp.Void](`location.hash = "shops"`))
	b.await(heading + ` === "shops"`)
}

func TestBrowserShowsAWholePlanLegibly(t *testing.T) {
	r := reportOf(t, read(t, programs+"tpch/q05.yaml"))
	b := open(t, r, chromedp.EmulateViewport(1100, 700))
	b.click(b.find(`byId("fit")`))
	b.want(`camera.scale < readable && byId("names").children.length >= 10`, "true")
	b.want(`byId("legend").getBoundingClientRect().top >= graph.getBoundingClientRect().bottom`, "true")
	b.await(`byId("timeline").lastElementChild.textContent.includes("more below")`)

	b.search("test.yaml")
	b.want(`byId("found").value`, "no match")
	for id := range r.Advisor.Removed {
		b.search(id)
		b.want(heading, id)
		b.wantPanel("It is not in the plan")
		return
	}
	t.Error("no operator was removed")
}

func TestBrowserShowsTheSQL(t *testing.T) {
	b := open(t, reportOfSQL(t, "SELECT city, sum(total) -- <b>\nFROM orders\nJOIN shops USING (shop)\nGROUP BY city"))
	b.want(`queryLines[0].textContent`, "SELECT city, sum(total) -- <b>")
	b.click(b.find(`queryLines[1]`))
	b.want(heading, "orders")
	b.want(`query.querySelector("mark").textContent`, "orders")
	b.search("shops")
	b.want(`[...query.querySelectorAll("mark")].map((mark) => mark.parentElement.textContent)`, "JOIN shops USING (shop)")
}
