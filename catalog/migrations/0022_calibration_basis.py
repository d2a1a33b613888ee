from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("catalog", "0021_no_webcam")]

    operations = [migrations.RenameField("calibration", "revision", "basis")]
