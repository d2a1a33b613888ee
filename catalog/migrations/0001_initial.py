import uuid

import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import catalog.models.changes
import catalog.models.resource


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "slug",
                    models.SlugField(
                        blank=True, help_text="Its name in addresses, which stays when it is renamed.", max_length=80
                    ),
                ),
                ("description", models.TextField(blank=True)),
                (
                    "keywords",
                    models.JSONField(blank=True, default=list, help_text="Words that mark a page as belonging here."),
                ),
                ("former_slugs", models.JSONField(blank=True, default=list, editable=False)),
                ("position", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "verbose_name_plural": "categories",
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ChangeCounter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("epoch", models.CharField(default=catalog.models.changes.new_epoch, max_length=16)),
                ("stamp", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Resource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField(verbose_name="address")),
                ("site", models.CharField(editable=False, max_length=253)),
                ("format", models.CharField(blank=True, editable=False, max_length=10)),
                ("title", models.TextField(blank=True)),
                ("authors", models.JSONField(blank=True, default=list)),
                (
                    "published",
                    models.CharField(
                        blank=True, max_length=10, validators=[catalog.models.resource.validate_published]
                    ),
                ),
                ("synopsis", models.TextField(blank=True)),
                ("publisher", models.TextField(blank=True, verbose_name="publisher or journal")),
                ("doi", models.CharField(blank=True, max_length=255, verbose_name="DOI")),
                ("language", models.CharField(blank=True, max_length=35)),
                (
                    "type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("web article", "Web article"),
                            ("journal article", "Journal article"),
                            ("report", "Report"),
                            ("thesis", "Thesis"),
                            ("book or chapter", "Book or chapter"),
                            ("fact sheet", "Fact sheet"),
                            ("magazine", "Magazine"),
                            ("newspaper", "Newspaper"),
                            ("conference paper", "Conference paper"),
                            ("presentation", "Presentation"),
                            ("webinar or seminar", "Webinar or seminar"),
                            ("video", "Video"),
                            ("data set", "Data set"),
                            ("other", "Other"),
                        ],
                        max_length=30,
                    ),
                ),
                ("author_keywords", models.JSONField(blank=True, default=list, verbose_name="author's keywords")),
                ("place_name", models.CharField(blank=True, max_length=255, verbose_name="place")),
                ("place_region", models.CharField(blank=True, max_length=255, verbose_name="region")),
                ("place_country", models.CharField(blank=True, max_length=2, verbose_name="country code")),
                (
                    "place_lat",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-90),
                            django.core.validators.MaxValueValidator(90),
                        ],
                        verbose_name="latitude",
                    ),
                ),
                (
                    "place_lon",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-180),
                            django.core.validators.MaxValueValidator(180),
                        ],
                        verbose_name="longitude",
                    ),
                ),
                ("place_source", models.CharField(blank=True, max_length=255)),
                ("place_confidence", models.FloatField(blank=True, null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("approved", "Approved"), ("rejected", "Rejected")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "rejection",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("off topic", "Off topic"),
                            ("duplicate", "Duplicate"),
                            ("poor quality", "Poor quality"),
                        ],
                        max_length=20,
                        verbose_name="rejected as",
                    ),
                ),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                ("edited_fields", models.JSONField(blank=True, default=list)),
                ("keep_in_queue", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("claimed_until", models.DateTimeField(blank=True, null=True)),
                (
                    "aside",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("keyword", "Holds an exclusion keyword"),
                            ("gate", "Lacks the topic's keywords"),
                            ("rule", "Matches a URL rule"),
                            ("subject", "Fits no category"),
                            ("relevance", "Unlike what was approved"),
                        ],
                        max_length=10,
                        verbose_name="set aside",
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("score", models.FloatField(default=0.5)),
                ("scored_with", models.BigIntegerField(default=0, editable=False)),
                ("weighty_terms", models.JSONField(blank=True, default=list)),
                ("signals", models.JSONField(blank=True, default=list)),
                ("notes", models.JSONField(blank=True, default=list)),
                ("flag", models.TextField(blank=True, verbose_name="needs attention")),
                (
                    "health",
                    models.CharField(
                        choices=[
                            ("alive", "Alive"),
                            ("moved", "Moved"),
                            ("changed", "Changed"),
                            ("unverifiable", "Unverifiable"),
                            ("dead", "Dead"),
                        ],
                        default="alive",
                        max_length=15,
                        verbose_name="link health",
                    ),
                ),
                ("archived_url", models.TextField(blank=True, verbose_name="archived copy")),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("crawled", "Crawled"),
                            ("imported", "Imported"),
                            ("suggested", "Suggested by a visitor"),
                            ("added", "Added by a curator"),
                        ],
                        default="crawled",
                        max_length=10,
                    ),
                ),
                ("found_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("found_via", models.TextField(blank=True)),
                ("referrals", models.PositiveIntegerField(default=0, verbose_name="referring pages")),
                ("referring_sites", models.PositiveIntegerField(default=0)),
                ("referrers", models.JSONField(blank=True, default=list)),
                ("anchor_text", models.TextField(blank=True)),
                ("quality", models.FloatField(default=0)),
                ("stamp", models.BigIntegerField(db_index=True, default=0)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="copies",
                        to="catalog.resource",
                    ),
                ),
                (
                    "primary_category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="primary_for",
                        to="catalog.category",
                    ),
                ),
                (
                    "secondary_category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="secondary_for",
                        to="catalog.category",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LandmarkDump",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=255)),
                ("landmarks", models.PositiveIntegerField(null=True)),
                ("imported_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["imported_at"],
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("resource_id", models.BigIntegerField()),
                ("stamp", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("slug", models.SlugField(help_text="The topic's name in addresses.", max_length=80, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("documents", "Documents, found by their words"),
                            ("webcams", "Webcams, found by their code"),
                        ],
                        default="documents",
                        max_length=20,
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True, help_text="Shown on the topic's public home page.", verbose_name="introduction"
                    ),
                ),
                (
                    "colour",
                    models.CharField(
                        default="#2f6b4f",
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A#[0-9a-fA-F]{6}\\Z", "Write a colour such as #2f6b4f."
                            )
                        ],
                    ),
                ),
                ("logo", models.BinaryField(blank=True, default=b"")),
                (
                    "min_core",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="How many different core keywords a page must hold.",
                        verbose_name="core keywords needed",
                    ),
                ),
                (
                    "min_further",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="How many more different keywords, of either kind.",
                        verbose_name="further keywords needed",
                    ),
                ),
                (
                    "learned_aside",
                    models.BooleanField(
                        default=True,
                        help_text="Once the models can be trusted, keep these out of the queue.",
                        verbose_name="set clear misses aside",
                    ),
                ),
                (
                    "webcam_threshold",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="The points at which a page counts as a webcam.",
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "find_places",
                    models.BooleanField(default=False, help_text="Work out where each resource is, and show a map."),
                ),
                (
                    "max_distance",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Follow no trail through more off-topic pages than this. Leave empty for no limit.",
                        null=True,
                        verbose_name="most off-topic pages in a row",
                    ),
                ),
                (
                    "daily_pages",
                    models.PositiveIntegerField(
                        blank=True, help_text="Leave empty for no limit.", null=True, verbose_name="most pages a day"
                    ),
                ),
                (
                    "max_queue",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The crawl rests while this many finds await review. Leave empty for no limit.",
                        null=True,
                        verbose_name="longest queue",
                    ),
                ),
                (
                    "archive_megabytes",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Keep this much of what is fetched in WARC files, to judge again later. 0 keeps nothing.",
                        verbose_name="archive size in megabytes",
                    ),
                ),
                ("revision", models.BigIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "resource",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="embedding",
                        serialize=False,
                        to="catalog.resource",
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("model", models.BigIntegerField()),
                ("vector", models.BinaryField()),
                ("resource_stamp", models.BigIntegerField()),
                ("stamp", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="ResourceText",
            fields=[
                (
                    "resource",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="full_text",
                        serialize=False,
                        to="catalog.resource",
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="FoundKeyword",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("keyword", models.CharField(db_index=True, max_length=200)),
                ("count", models.PositiveIntegerField()),
                (
                    "resource",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="found_keywords",
                        to="catalog.resource",
                    ),
                ),
            ],
            options={
                "verbose_name": "keyword found",
                "verbose_name_plural": "keywords found",
                "ordering": ["-count", "pk"],
            },
        ),
        migrations.CreateModel(
            name="LandmarkBatch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("packed", models.BinaryField()),
                (
                    "dump",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="catalog.landmarkdump"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "landmark batches",
            },
        ),
        migrations.AddField(
            model_name="resource",
            name="topic",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="resources",
                to="catalog.topic",
            ),
        ),
        migrations.CreateModel(
            name="Keyword",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=200, verbose_name="keyword")),
                (
                    "role",
                    models.CharField(
                        choices=[("core", "Core"), ("subject", "Subject"), ("exclude", "Exclusion")],
                        default="subject",
                        max_length=10,
                    ),
                ),
                (
                    "aliases",
                    models.JSONField(blank=True, default=list, help_text="Other ways to write it, which count as one."),
                ),
                (
                    "capitals_only",
                    models.BooleanField(default=False, help_text="Match its acronyms only when written in capitals."),
                ),
                ("key", models.BigIntegerField(editable=False)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keywords", to="catalog.topic"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Example",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(help_text="The file or address that it came from.")),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("on_topic", models.BooleanField(default=True)),
                ("key", models.BigIntegerField(editable=False)),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="examples",
                        to="catalog.category",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="examples", to="catalog.topic"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("who", models.CharField(blank=True, max_length=150)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="when")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("approve", "Approved"),
                            ("reject", "Rejected"),
                            ("edit", "Edited"),
                            ("requeue", "Put in the queue"),
                            ("merge", "Merged"),
                            ("separate", "Separated"),
                            ("import", "Imported"),
                            ("undo", "Undone"),
                        ],
                        max_length=10,
                    ),
                ),
                ("why", models.TextField(blank=True)),
                ("before", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ("after", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                (
                    "undoes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undone_by",
                        to="catalog.decision",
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
                (
                    "resource",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="decisions",
                        to="catalog.resource",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="catalog.topic"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="category",
            name="topic",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="categories", to="catalog.topic"
            ),
        ),
        migrations.CreateModel(
            name="Address",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField(verbose_name="address")),
                ("key", models.BigIntegerField(editable=False)),
                (
                    "resource",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="addresses", to="catalog.resource"
                    ),
                ),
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
                "verbose_name_plural": "addresses",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Camera",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField(verbose_name="address")),
                ("key", models.BigIntegerField(db_index=True, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("image", "image"),
                            ("mjpeg", "mjpeg"),
                            ("hls", "hls"),
                            ("stream", "stream"),
                            ("player", "player"),
                        ],
                        max_length=10,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unchecked", "Not checked"),
                            ("live", "Live"),
                            ("stale", "Stale"),
                            ("offline", "Offline"),
                        ],
                        default="unchecked",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("checked_at", models.DateTimeField(blank=True, null=True, verbose_name="last check")),
                ("changed_at", models.DateTimeField(blank=True, null=True, verbose_name="last change")),
                (
                    "interval_seconds",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="seconds between updates"),
                ),
                ("thumbnail", models.BinaryField(blank=True, default=b"")),
                ("pictured_at", models.DateTimeField(blank=True, null=True)),
                (
                    "resource",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cameras",
                        to="catalog.resource",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [models.UniqueConstraint(fields=("resource", "key"), name="camera_once_in_resource")],
            },
        ),
        migrations.AddIndex(
            model_name="resource",
            index=models.Index(fields=["topic", "status", "aside", "score"], name="resource_queue"),
        ),
        migrations.AddIndex(
            model_name="resource",
            index=models.Index(fields=["topic", "status", "scored_with"], name="resource_scored"),
        ),
        migrations.AddIndex(
            model_name="resource",
            index=models.Index(fields=["topic", "status", "decided_at"], name="resource_latest"),
        ),
        migrations.AddIndex(
            model_name="resource",
            index=models.Index(fields=["topic", "site"], name="resource_site"),
        ),
        migrations.AddConstraint(
            model_name="keyword",
            constraint=models.UniqueConstraint(fields=("topic", "key"), name="keyword_once_in_topic"),
        ),
        migrations.AddConstraint(
            model_name="example",
            constraint=models.UniqueConstraint(fields=("topic", "key"), name="example_once_in_topic"),
        ),
        migrations.AddConstraint(
            model_name="category",
            constraint=models.UniqueConstraint(fields=("topic", "slug"), name="category_slug_once_in_topic"),
        ),
        migrations.AddConstraint(
            model_name="address",
            constraint=models.UniqueConstraint(fields=("topic", "key"), name="address_once_in_topic"),
        ),
    ]
