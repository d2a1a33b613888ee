"""Keeps a person's changes to cameras, and adds the type Webcam."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0017_batches_and_merged_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="resource",
            name="camera_edits",
            field=models.JSONField(blank=True, default=list, verbose_name="cameras"),
        ),
        migrations.AlterField(
            model_name="resource",
            name="type",
            field=models.CharField(
                blank=True,
                choices=[
                    ("web article", "Web article"),
                    ("journal article", "Journal article"),
                    ("report", "Report"),
                    ("thesis", "Thesis"),
                    ("book or chapter", "Book or chapter"),
                    ("fact sheet", "Fact sheet"),
                    ("guide", "Guide"),
                    ("poster", "Poster"),
                    ("magazine", "Magazine"),
                    ("newspaper", "Newspaper"),
                    ("conference paper", "Conference paper"),
                    ("presentation", "Presentation"),
                    ("webinar or seminar", "Webinar or seminar"),
                    ("video", "Video"),
                    ("data set", "Data set"),
                    ("webcam", "Webcam"),
                    ("other", "Other"),
                ],
                max_length=30,
            ),
        ),
    ]
