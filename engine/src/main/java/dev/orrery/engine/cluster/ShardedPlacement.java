package dev.orrery.engine.cluster;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.engine.deployment.DeploymentActor;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.instance.AttemptShutdown;
import dev.orrery.engine.runtime.ActorHost;
import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.runtime.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.pubsub.Topic;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.cluster.sharding.typed.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.cluster.typed.ClusterSingleton;
import org.apache.pekko.cluster.typed.ClusterSingletonSettings;
import org.apache.pekko.cluster.typed.SingletonActor;
import org.apache.pekko.cluster.typed.Subscribe;
import org.apache.pekko.pattern.Patterns;

/** Deployments as entities of Cluster Sharding, with a cluster singleton for what runs once. */
public final class ShardedPlacement implements Placement {
  private static final EntityTypeKey<DeploymentCommand> DEPLOYMENT =
      EntityTypeKey.create(DeploymentCommand.class, "orrery-deployment");

  private final String ownName = UUID.randomUUID().toString();

  private final ActorHost actors;
  private volatile Runnable stopOperations = () -> {};
  private final ClusterSettings settings;
  private final Executor callbacks;
  private final PauseDetector pauseDetector = new PauseDetector();
  private final CompletableFuture<Void> downed = new CompletableFuture<>();
  private volatile Optional<ActorRef<Topic.Command<NotificationEnvelope>>> topic = Optional.empty();
  private volatile Optional<Cancellable> beating = Optional.empty();
  private volatile boolean hosting;
  private volatile boolean gone;

  public ShardedPlacement(ActorHost actors, ClusterSettings settings, Executor callbacks) {
    this.actors = actors;
    this.settings = settings;
    this.callbacks = callbacks;
  }

  private org.apache.pekko.cluster.typed.Cluster cluster() {
    return org.apache.pekko.cluster.typed.Cluster.get(actors.system());
  }

  @Override
  public void begin(Listener listener) {
    stopOperations = listener::stopOperations;
    ActorSystem<?> system = actors.system();
    String provider = system.settings().config().getString("pekko.actor.provider");
    if (!provider.toLowerCase(Locale.ROOT).contains("cluster")) {
      throw Refusal.invalid(
          "the actor system is in no cluster: its pekko.actor.provider must be cluster");
    }
    pauseDetector.beat();
    Cancellable beats =
        system
            .scheduler()
            .scheduleWithFixedDelay(
                PauseDetector.BEAT,
                PauseDetector.BEAT,
                pauseDetector::beat,
                system.executionContext());
    beating = Optional.of(beats);
    ActorRef<Topic.Command<NotificationEnvelope>> notifications =
        actors.spawn(Topic.create(NotificationEnvelope.class, "orrery-notifications"));
    Consumer<NotificationEnvelope> fromOthers =
        envelope -> {
          if (!envelope.node().equals(ownName)) {
            listener.receive(envelope.notification());
          }
        };
    notifications.tell(
        Topic.subscribe(actors.spawn(receiving(NotificationEnvelope.class, fromOthers))));
    topic = Optional.of(notifications);
    ActorRef<ClusterEvent.MemberEvent> members =
        actors.spawn(receiving(ClusterEvent.MemberEvent.class, event -> changed(event, listener)));
    cluster().subscriptions().tell(Subscribe.create(members, ClusterEvent.MemberEvent.class));
    ClusterSingletonSettings anywhere = ClusterSingletonSettings.create(system);
    ClusterSingleton.get(system)
        .init(
            SingletonActor.of(leader(listener), "orrery-leader")
                .withSettings(settings.role().map(anywhere::withRole).orElse(anywhere)));
  }

  private static <T> Behavior<T> receiving(Class<T> type, Consumer<T> handler) {
    return Behaviors.receive(type)
        .onAnyMessage(
            message -> {
              handler.accept(message);
              return Behaviors.same();
            })
        .build();
  }

  private static Behavior<Boolean> leader(Listener listener) {
    return Behaviors.setup(
        context -> {
          listener.lead(true);
          return Behaviors.receive(Boolean.class)
              .onSignal(
                  PostStop.class,
                  stop -> {
                    listener.lead(false);
                    return Behaviors.same();
                  })
              .build();
        });
  }

  private void changed(ClusterEvent.MemberEvent event, Listener listener) {
    if (gone) {
      return;
    }
    boolean self = event.member().uniqueAddress().equals(cluster().selfMember().uniqueAddress());
    boolean expelled =
        event instanceof ClusterEvent.MemberDowned
            || (event instanceof ClusterEvent.MemberRemoved removed
                && !removed.previousStatus().equals(MemberStatus.exiting()));
    if (self && expelled) {
      gone = true;
      callbacks.execute(
          () -> {
            listener.halt();
            downed.complete(null);
          });
    } else if (!self && event instanceof ClusterEvent.MemberRemoved) {
      listener.nodeLost();
    }
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public BiConsumer<String, DeploymentCommand> host(DeploymentActor.Factory deployments) {
    ActorSystem<?> system = actors.system();
    // A deployment stops itself when nothing is owed; a long operation sends it no message.
    ClusterShardingSettings sharding =
        ClusterShardingSettings.create(system)
            .withNoPassivationStrategy()
            .withRememberEntities(false);
    Entity<DeploymentCommand, ShardingEnvelope<DeploymentCommand>> entity =
        Entity.of(
                DEPLOYMENT,
                context ->
                    Behaviors.intercept(
                        RequestParts::new,
                        deployments.create(context.getEntityId(), regionOf(context))))
            .withStopMessage(
                new DeploymentCommand.Stop(settings.drainTime().plus(AttemptShutdown.TIMEOUT)))
            .withSettings(sharding);
    ActorRef<ShardingEnvelope<DeploymentCommand>> region =
        ClusterSharding.get(system).init(settings.role().map(entity::withRole).orElse(entity));
    hosting = settings.role().map(cluster().selfMember()::hasRole).orElse(true);
    return (id, command) ->
        RequestParts.of(command).forEach(part -> region.tell(new ShardingEnvelope<>(id, part)));
  }

  private DeploymentActor.Region regionOf(EntityContext<DeploymentCommand> context) {
    ClusterSharding sharding = ClusterSharding.get(actors.system());
    return new DeploymentActor.Region() {
      @Override
      public void passivate(ActorRef<DeploymentCommand> self) {
        context.getShard().tell(new ClusterSharding.Passivate<>(self));
      }

      @Override
      public void deliver(DeploymentCommand command) {
        RequestParts.of(command)
            .forEach(sharding.entityRefFor(DEPLOYMENT, context.getEntityId())::tell);
      }
    };
  }

  @Override
  public void publish(ClusterNotification notification) {
    topic.ifPresent(
        all -> all.tell(Topic.publish(new NotificationEnvelope(ownName, notification))));
  }

  @Override
  public void awaitMembershipCheck() throws InterruptedException {
    pauseDetector.awaitMembershipCheck();
    if (gone) {
      // Halting is about to interrupt this thread.
      new CountDownLatch(1).await();
    }
  }

  @Override
  public void leave() {
    if (hosting
        && !gone
        && !cluster().isTerminated()
        && cluster().selfMember().status().equals(MemberStatus.up())) {
      org.apache.pekko.actor.ActorRef region =
          org.apache.pekko.cluster.sharding.ClusterSharding.get(Adapter.toClassic(actors.system()))
              .shardRegion(DEPLOYMENT.name());
      Duration limit = settings.drainTime().plusSeconds(15);
      CompletableFuture<Boolean> handedOn =
          Patterns.gracefulStop(region, limit, ShardRegion.gracefulShutdownInstance())
              .exceptionally(late -> false)
              .toCompletableFuture();
      long drainTime = settings.drainTime().toMillis();
      if (!handedOn.copy().completeOnTimeout(false, drainTime, TimeUnit.MILLISECONDS).join()) {
        stopOperations.run();
      }
      handedOn.join();
    }
    gone = true;
    beating.ifPresent(Cancellable::cancel);
  }

  @Override
  public CompletionStage<List<Node>> nodes() {
    ClusterEvent.CurrentClusterState state = cluster().state();
    List<Member> members = StreamSupport.stream(state.getMembers().spliterator(), false).toList();
    Optional<Member> oldest =
        members.stream()
            .filter(each -> each.status().equals(MemberStatus.up()))
            .filter(each -> settings.role().map(each::hasRole).orElse(true))
            .reduce((one, other) -> one.isOlderThan(other) ? one : other);
    List<Node> nodes = new ArrayList<>();
    for (Member each : members) {
      nodes.add(
          new Node(
              each.address().hostPort().replaceFirst(".*@", ""),
              each.status().toString().toLowerCase(Locale.ROOT),
              !state.getUnreachable().contains(each),
              each.uniqueAddress().equals(cluster().selfMember().uniqueAddress()),
              oldest.equals(Optional.of(each)),
              each.getRoles().stream().filter(role -> !role.startsWith("dc-")).sorted().toList()));
    }
    return CompletableFuture.completedStage(List.copyOf(nodes));
  }

  @Override
  public CompletionStage<Void> whenDowned() {
    return downed;
  }
}
