package dev.orrery.app.cli.blueprint;

import picocli.CommandLine.Command;

@Command(
    name = "blueprints",
    description = "Upload, list, show and delete blueprints.",
    subcommands = {
      UploadBlueprint.class,
      ListBlueprints.class,
      GetBlueprint.class,
      DeleteBlueprint.class
    })
public final class BlueprintCommands {}
