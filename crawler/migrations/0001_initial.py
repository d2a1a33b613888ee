import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import crawler.models.crawl


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "topic",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="crawl",
                        serialize=False,
                        to="catalog.topic",
                    ),
                ),
                ("running", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(null=True)),
                ("pages", models.PositiveBigIntegerField(default=0)),
                ("last_page_at", models.DateTimeField(null=True)),
                ("idle_since", models.DateTimeField(null=True)),
                ("links_trained_on", models.PositiveBigIntegerField(default=0)),
                ("links_version", models.PositiveIntegerField(default=0)),
                ("reordered_to", models.BigIntegerField(null=True)),
                ("referrals_counted_to", models.DateTimeField(null=True)),
                ("decisions_followed_to", models.BigIntegerField(default=0)),
                ("judged_with", models.BigIntegerField(null=True)),
                ("judged_to", models.BigIntegerField(null=True)),
                ("trained_with", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("cluster", models.CharField(max_length=100)),
                ("machine", models.CharField(max_length=255)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Url",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                ("address", models.TextField()),
                ("is_seed", models.BooleanField(default=False, verbose_name="seed")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("fetching", "Being fetched"),
                            ("later", "To be tried again"),
                            ("kept", "Kept"),
                            ("copy", "A copy of another"),
                            ("off topic", "Off topic"),
                            ("near miss", "Near miss"),
                            ("hub", "Kept for its links"),
                            ("no content", "Not a resource"),
                            ("redirected", "Redirected"),
                            ("excluded", "Excluded by a rule"),
                            ("forbidden", "Forbidden to crawlers"),
                            ("skipped", "Not worth fetching"),
                            ("unreadable", "Unreadable"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField()),
                ("title", models.CharField(blank=True, max_length=200)),
                ("priority", models.FloatField(default=0)),
                ("evidence", models.BinaryField(default=b"")),
                ("anchor", models.CharField(blank=True, max_length=200, verbose_name="anchor text")),
                ("strength", models.FloatField(default=0)),
                ("distance", models.PositiveIntegerField(default=0, verbose_name="off-topic pages on the way")),
                ("relevance", models.FloatField(null=True)),
                ("approved", models.BooleanField(null=True)),
                ("due_at", models.FloatField(db_index=True, null=True)),
                ("lease", models.BigIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="failed fetches")),
                ("expiries", models.PositiveSmallIntegerField(default=0, verbose_name="expired leases")),
                ("hops", models.PositiveSmallIntegerField(default=0, verbose_name="redirects on the way")),
                ("fetched_at", models.DateTimeField(null=True)),
                (
                    "redirect",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="redirected",
                        to="crawler.url",
                    ),
                ),
                (
                    "referrer",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="crawler.url",
                    ),
                ),
                (
                    "resource",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="urls",
                        to="catalog.resource",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="urls",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "verbose_name": "URL",
            },
        ),
        migrations.CreateModel(
            name="Host",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=253, unique=True)),
                ("lease", models.BigIntegerField(default=0, editable=False)),
                ("ready_at", models.FloatField(default=0, editable=False)),
                (
                    "crawl_delay",
                    models.FloatField(default=0, editable=False, help_text="Seconds, as its robots.txt asks."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LinkCheck",
            fields=[
                ("address", models.TextField()),
                ("due_at", models.FloatField(db_index=True, default=0)),
                ("lease", models.BigIntegerField(default=0)),
                ("etag", models.CharField(blank=True, max_length=255)),
                ("last_modified", models.CharField(blank=True, max_length=255)),
                ("checked_at", models.DateTimeField(null=True, verbose_name="last checked")),
                ("reason", models.TextField(blank=True)),
                (
                    "resource",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link_check",
                        serialize=False,
                        to="catalog.resource",
                    ),
                ),
                ("alive_at", models.DateTimeField(null=True, verbose_name="last seen alive")),
                ("failures", models.PositiveIntegerField(default=0)),
                ("failing_since", models.DateTimeField(null=True)),
                ("fingerprints", models.JSONField(default=list)),
                ("on_topic", models.BooleanField(default=False)),
                ("doubts", models.JSONField(default=list)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Robots",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(unique=True)),
                ("origin", models.CharField(max_length=267)),
                ("text", models.TextField(blank=True)),
                ("expires_at", models.FloatField(default=0)),
                ("moved_to", models.TextField(blank=True)),
                ("hops", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "verbose_name": "robots.txt",
                "verbose_name_plural": "robots.txt",
            },
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("origin", models.CharField(max_length=267)),
                ("key", models.BigIntegerField()),
                ("rank", models.FloatField(null=True)),
                ("favour", models.FloatField(default=1)),
                ("due_at", models.FloatField(default=0)),
                ("failures", models.PositiveIntegerField(default=0, verbose_name="failures in a row")),
                ("problem", models.TextField(blank=True)),
                ("fetched", models.PositiveIntegerField(default=0, verbose_name="pages fetched")),
                ("finds", models.PositiveIntegerField(default=0)),
                ("since_find", models.PositiveIntegerField(default=0, verbose_name="pages since the last find")),
                ("approved", models.PositiveIntegerField(default=0)),
                ("rejected", models.PositiveIntegerField(default=0)),
                (
                    "host",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sites", to="crawler.host"
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sites",
                        to="catalog.topic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SiteGuess",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(max_length=253, unique=True)),
                ("place", models.JSONField(null=True)),
                ("means", models.CharField(max_length=30)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                ("number", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("lease", models.BigIntegerField(default=0)),
                ("leased_until", models.FloatField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("seen_at", models.DateTimeField(null=True, verbose_name="last sign of life")),
            ],
        ),
        migrations.CreateModel(
            name="TaskKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("secret", models.CharField(default=crawler.models.crawl.new_task_key, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(db_index=True)),
                (
                    "resource",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fingerprints", to="catalog.resource"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HeldWork",
            fields=[
                (
                    "url",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="held_work",
                        serialize=False,
                        to="crawler.url",
                    ),
                ),
                ("record", models.JSONField(default=dict)),
                ("is_settled", models.BooleanField(db_index=True, default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Revisit",
            fields=[
                ("address", models.TextField()),
                ("due_at", models.FloatField(db_index=True, default=0)),
                ("lease", models.BigIntegerField(default=0)),
                ("etag", models.CharField(blank=True, max_length=255)),
                ("last_modified", models.CharField(blank=True, max_length=255)),
                ("checked_at", models.DateTimeField(null=True, verbose_name="last checked")),
                ("reason", models.TextField(blank=True)),
                (
                    "url",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="revisit",
                        serialize=False,
                        to="crawler.url",
                    ),
                ),
                ("interval", models.FloatField()),
                ("links_key", models.BigIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                ("function", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                ("back", models.TextField(blank=True)),
                ("shown_at", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(null=True)),
                ("note", models.TextField(blank=True)),
                ("result", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                (
                    "topic",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="jobs", to="catalog.topic"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FilePiece",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.PositiveSmallIntegerField()),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pieces", to="crawler.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SeedQuery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=300, verbose_name="query")),
                ("ran_at", models.DateTimeField(blank=True, editable=False, null=True, verbose_name="last run")),
                ("outcome", models.TextField(blank=True, editable=False)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="queries", to="catalog.topic"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "seed queries",
            },
        ),
        migrations.AddField(
            model_name="url",
            name="site",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="urls", to="crawler.site"
            ),
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("client", models.BigIntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.topic"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("state", models.CharField(max_length=10)),
                ("count", models.PositiveIntegerField(default=0)),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "tallies",
            },
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=30)),
                ("version", models.PositiveIntegerField(default=0)),
                ("format", models.PositiveSmallIntegerField(default=1)),
                ("packed", models.BinaryField(default=b"")),
                ("checksum", models.BigIntegerField(null=True)),
                ("report", models.JSONField(default=dict)),
                ("trained_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trained_models", to="catalog.topic"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UrlRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("site", "Excluded site"),
                            ("part", "Excluded part of an address"),
                            ("social", "Social media"),
                        ],
                        default="site",
                        max_length=10,
                    ),
                ),
                (
                    "pattern",
                    models.CharField(
                        help_text="A site such as example.com, which covers its subdomains, or a part such as shopping-cart.",
                        max_length=253,
                    ),
                ),
                ("added_by", models.CharField(blank=True, editable=False, max_length=150)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rules", to="catalog.topic"
                    ),
                ),
            ],
            options={
                "verbose_name": "URL rule",
            },
        ),
        migrations.AddField(
            model_name="url",
            name="rule",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="urls",
                to="crawler.urlrule",
            ),
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.FloatField(null=True)),
                ("claims", models.PositiveSmallIntegerField(default=0)),
                ("url", models.TextField()),
                ("key", models.BigIntegerField()),
                ("host", models.CharField(max_length=253)),
                ("kind", models.CharField(default="image", max_length=10)),
                ("referer", models.TextField()),
                ("looks", models.JSONField(default=list)),
                ("thumbnail", models.BinaryField(default=b"")),
                ("tries", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("tried_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(null=True)),
                ("interval_seconds", models.PositiveIntegerField(null=True)),
                ("state", models.CharField(blank=True, max_length=10)),
                ("reason", models.TextField(blank=True)),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "watches",
            },
        ),
        migrations.CreateModel(
            name="HeldPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.FloatField(null=True)),
                ("claims", models.PositiveSmallIntegerField(default=0)),
                ("body", models.BinaryField()),
                ("content_type", models.TextField()),
                ("headers", models.JSONField(default=dict)),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.topic",
                    ),
                ),
                (
                    "url",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="crawler.url"
                    ),
                ),
                ("watches", models.ManyToManyField(related_name="pages", to="crawler.watch")),
            ],
        ),
        migrations.CreateModel(
            name="ArchiveUse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("machine", models.CharField(max_length=255)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("is_full", models.BooleanField(default=False)),
                ("reaches_back_to", models.DateTimeField(null=True)),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="archives",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("topic", "machine"), name="archive_once_on_machine")],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("anchor", models.CharField(blank=True, max_length=200, verbose_name="anchor text")),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_out",
                        to="crawler.url",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links_in", to="crawler.url"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "target"), name="link_once")],
            },
        ),
        migrations.CreateModel(
            name="Recipient",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.EmailField(max_length=254, verbose_name="e-mail address")),
                ("weekly", models.BooleanField(default=True, verbose_name="the weekly summary")),
                ("stalls", models.BooleanField(default=True, verbose_name="a warning when crawling stalls")),
                ("last_week", models.BigIntegerField(default=-1, editable=False)),
                ("last_stall", models.BigIntegerField(default=-1, editable=False)),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recipients",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "ordering": ["email"],
                "constraints": [models.UniqueConstraint(fields=("topic", "email"), name="recipient_once_in_topic")],
            },
        ),
        migrations.CreateModel(
            name="Shape",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                ("misses", models.PositiveIntegerField(default=0)),
                ("wording", models.BigIntegerField(default=0)),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("topic", "key"), name="shape_once_in_topic")],
            },
        ),
        migrations.AddIndex(
            model_name="site",
            index=models.Index(fields=["topic", "rank"], name="site_frontier"),
        ),
        migrations.AddIndex(
            model_name="site",
            index=models.Index(fields=["topic", "finds", "fetched"], name="site_yield"),
        ),
        migrations.AddConstraint(
            model_name="site",
            constraint=models.UniqueConstraint(fields=("topic", "key"), name="site_once_in_topic"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("topic", "day", "state"), name="tally_once"),
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(fields=("topic", "name"), name="model_once_in_topic"),
        ),
        migrations.AddIndex(
            model_name="url",
            index=models.Index(fields=["site", "state", "priority"], name="url_frontier"),
        ),
        migrations.AddIndex(
            model_name="url",
            index=models.Index(fields=["topic", "state"], name="url_state"),
        ),
        migrations.AddIndex(
            model_name="url",
            index=models.Index(fields=["topic", "fetched_at"], name="url_fetched"),
        ),
        migrations.AddIndex(
            model_name="url",
            index=models.Index(fields=["is_seed", "topic"], name="url_seeds"),
        ),
        migrations.AddConstraint(
            model_name="url",
            constraint=models.UniqueConstraint(fields=("topic", "key"), name="url_once_in_topic"),
        ),
        migrations.AddIndex(
            model_name="watch",
            index=models.Index(fields=["topic", "due_at"], name="watch_due"),
        ),
        migrations.AddConstraint(
            model_name="watch",
            constraint=models.UniqueConstraint(fields=("topic", "key"), name="watch_once_in_topic"),
        ),
        migrations.AddIndex(
            model_name="heldpage",
            index=models.Index(fields=["topic", "due_at"], name="held_page_due"),
        ),
    ]
