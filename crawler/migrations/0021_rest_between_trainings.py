from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("crawler", "0020_stop_workers_of_the_first_release")]

    operations = [migrations.AddField("crawl", "training_rests_until", models.DateTimeField(null=True))]
