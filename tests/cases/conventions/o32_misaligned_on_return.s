# Three bytes are taken and never given back.
main:   jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -3
        sb    $zero, 0($sp)
        jr    $ra
