package dev.orrery.app.server;

import dev.orrery.app.fixture.OrreryProcess;
import java.io.File;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Chromium, used as a person would: by what the page says, and waiting until it says so. */
final class Browser implements AutoCloseable {
  private static final File DRIVER = new File("/usr/bin/chromedriver");
  private static final File CHROMIUM = new File("/usr/bin/chromium");

  /** An open dialog is modal, and the last is on top. */
  private static final String IN_REACH = "(//main/.. | //dialog)[last()]";

  final ChromeDriver driver;

  static boolean isInstalled() {
    return DRIVER.canExecute() && CHROMIUM.canExecute();
  }

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(CHROMIUM)
            .addArguments(
                "--headless=new",
                "--window-size=1360,1000",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      // Chromium refuses to start as root otherwise.
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(), options);
  }

  void open(URI server, String place) {
    driver.get((server.getPath().isEmpty() ? server.resolve("/") : server) + place);
  }

  void logIn(String user, String password) {
    type("User", user);
    type("Password", password);
    press("Log in");
  }

  /** A button or a link. */
  void press(String words) {
    with(
        "//*[self::button or self::a][not(@disabled)][normalize-space()='%s']".formatted(words),
        WebElement::click);
  }

  void chooseNode(String name) {
    with(
        "//*[local-name()='a'][starts-with(@aria-label, '%s')]".formatted(name), WebElement::click);
  }

  /** Into the control with this label, in place of what it holds. */
  void type(String label, CharSequence keys) {
    with(
        ("//*[self::input or self::textarea or self::select]"
                + "[@aria-label='%1$s' or starts-with(normalize-space(parent::label), '%1$s')]")
            .formatted(label),
        control -> {
          if (keys instanceof String && !control.getTagName().equals("select")) {
            control.clear();
          }
          control.sendKeys(keys);
        });
  }

  private void with(String path, Consumer<WebElement> action) {
    until(
        path,
        () -> {
          Optional<WebElement> found =
              driver.findElements(By.xpath(IN_REACH + path)).stream().findFirst();
          found.ifPresent(action);
          return found.isPresent();
        });
  }

  String text() {
    return String.valueOf(driver.executeScript("return document.body.innerText"));
  }

  void sees(String... texts) {
    until(List.of(texts), () -> Stream.of(texts).allMatch(text()::contains));
  }

  void seesNo(String text) {
    until("no " + text, () -> !text().contains(text));
  }

  void seesElement(String selector) {
    until(selector, () -> !driver.findElements(By.cssSelector(selector)).isEmpty());
  }

  /** As a screen reader would hear it. */
  void seesNode(String nameAndStates) {
    seesElement("a.node[aria-label='%s']".formatted(nameAndStates));
  }

  private void until(Object what, BooleanSupplier condition) {
    try {
      OrreryProcess.await(
          () -> {
            try {
              return condition.getAsBoolean();
            } catch (StaleElementReferenceException | ElementNotInteractableException redrawn) {
              return false;
            }
          });
    } catch (InterruptedException | AssertionError e) {
      throw new AssertionError("expected %s in:%n%s%n%s".formatted(what, text(), errors()), e);
    }
  }

  /** What the browser's own console has shown since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
