package dev.orrery.engine.audit.report;

import static dev.orrery.engine.audit.report.HtmlFragments.all;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;

import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.api.audit.Verification;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** Whether the record holds, where the deployment stands, and who asked for what. */
final class SummarySection {
  private static final int LATEST_REQUESTS = 8;

  private SummarySection() {}

  static DomContent seals(Verification check) {
    if (check.fault().isPresent()) {
      return HtmlFragments.callout(
          "bad",
          "✕ The record does not verify",
          HtmlFragments.message(check.fault().get().toString()),
          all(
              check.latestSeal().stream()
                  .map(digest -> p(text("The last seal that holds: "), code(digest.toString())))),
          HtmlFragments.note("What follows is drawn from that record, and may be false."));
    }
    if (check.latestSeal().isEmpty()) {
      return HtmlFragments.callout(
          "warn",
          "○ Nothing is sealed yet",
          p(
              "The history is legal, but no seal covers its "
                  + ReportText.count(check.events(), "event")
                  + "."));
    }
    long open = check.unsealedEvents();
    return HtmlFragments.callout(
        open == 0 ? "good" : "warn",
        open == 0
            ? "✓ The seals verify, and cover all " + ReportText.count(check.events(), "event")
            : "✓ The seals verify, but leave the last %s of %s uncovered"
                .formatted(ReportText.number(open), ReportText.count(check.events(), "event")),
        p(text("Latest seal: "), code(check.latestSeal().get().toString())),
        HtmlFragments.note(
            "Keep this digest elsewhere. With it, “audit verify --expect” also catches a history"
                + " that was rewritten or cut short. This page itself is not signed."));
  }

  static DomContent facts(Snapshot now, ExecutionNumbers numbers) {
    DeploymentInfo deployment = now.deployment();

    return dl(
        dt("State"),
        dd(
            "%s, as of %s (journal position %s)"
                .formatted(
                    DeploymentHealth.of(now.instances()).display(deployment.state()),
                    ReportText.time(now.time()),
                    now.position())),
        dt("Blueprint"),
        dd(ReportText.name(deployment.blueprintId())),
        dt("Created"),
        dd(
            ReportText.time(deployment.createdAt())
                + " by "
                + ReportText.name(deployment.createdBy())),
        dt("Instances"),
        counts(NodeGroup.countByState(now.instances())),
        dt("Executions"),
        counts(StateBadge.counting(numbers.newestFirst(), ExecutionInfo::status, StateBadge::of)));
  }

  private static DomContent counts(List<StateBadge> badges) {
    return badges.isEmpty() ? dd("none") : dd(each(badges, StateBadge::html));
  }

  static DomContent requests(LatestItems<AuditEvent> requests, ExecutionNumbers numbers) {
    List<AuditEvent> all = requests.newestFirst();
    int latest = Math.min(LATEST_REQUESTS, all.size());
    List<AuditEvent> earlier = all.subList(latest, all.size());
    return each(
        h3("Who asked for what"),
        table(all.subList(0, latest), numbers),
        earlier.isEmpty()
            ? HtmlFragments.NOTHING
            : details(
                summary(ReportText.count(earlier.size(), "earlier request")),
                table(earlier, numbers)),
        HtmlFragments.leftOut(requests.dropped(), "older request", "“audit” lists all."));
  }

  private static DomContent table(List<AuditEvent> requests, ExecutionNumbers numbers) {
    return HtmlFragments.table(
        List.of("Time", "Who", "Asked for", "Outcome"),
        requests.stream().map(request -> row(request, numbers)));
  }

  private static DomContent row(AuditEvent request, ExecutionNumbers numbers) {
    Optional<ExecutionInfo> started =
        numbers.of(request).filter(any -> request.row().type().equals("execution-started"));
    DomContent what =
        switch (request.row().type()) {
          case "deployment-created" -> text("creating the deployment");
          case "deployment-revised" -> text("changed files or inputs");
          case "deployment-labelled" -> text("changed labels");
          case "execution-resumed" -> each(text("resuming "), numbers.link(request));
          case "execution-withdrawn" -> text("taking an execution off the queue");
          case "deployment-deleted" -> text("deleting the deployment");
          case "cancel-requested" -> each(text("cancelling "), numbers.link(request));
          case "execution-started" -> numbers.link(request);
          default -> text(ReportText.text(request.activity().message()));
        };
    return tr(
        HtmlFragments.time(request.activity().time()),
        td(ReportText.name(request.requestedBy().orElse(""))),
        td(what),
        td(started.map(ExecutionNumbers::outcome).orElse(HtmlFragments.NOTHING)));
  }
}
